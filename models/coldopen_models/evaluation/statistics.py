"""Measures with bootstrap intervals, and the Markdown tables that show them."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from coldopen.columns import Flags, Numbers

_RESAMPLES = 2000

# From the column sums over the episodes, and their number.
Measure = Callable[[Numbers, int], float]


def mean(sums: Numbers, count: int) -> float:
    return float(sums[0] / count)


def ratio(sums: Numbers, _count: int) -> float:
    if not sums[1]:
        return np.inf if sums[0] else 0.0
    return float(sums[0] / sums[1])


def interval(rows: ArrayLike, measure: Measure = mean, form: str = ".3f") -> str:
    """The measure and its 95% interval, from resampling the rows: one an episode."""
    table = np.asarray(rows, np.float64)
    table = table.reshape(len(table), -1)
    draws = np.random.default_rng(0).integers(len(table), size=(_RESAMPLES, len(table)))
    again = [measure(table[draw].sum(0), len(table)) for draw in draws]
    low, high = np.percentile(again, [2.5, 97.5], method="nearest")
    return f"{measure(table.sum(0), len(table)):{form}} ({low:{form}} to {high:{form}})"


def f1_terms(found: Flags, real: Flags) -> tuple[int, int]:
    """F1 is the `ratio` of these two."""
    return 2 * int((found & real).sum()), int(found.sum() + real.sum())


def auc_terms(scores: Numbers, real: Flags) -> tuple[float, int]:
    """The area under the ROC curve, within episodes, is the `ratio` of these two."""
    order = np.sign(scores[real, None] - scores[~real])
    return float((order + 1).sum() / 2), order.size


def markdown(caption: str, header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    lines = [header, ["---"] * len(header), *rows]
    return f"{caption}\n\n" + "\n".join(f"| {' | '.join(cells)} |" for cells in lines)
