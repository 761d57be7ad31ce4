"""The best set of passages that fills a length of time, with no two saying the same thing."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np

from coldopen.columns import Indices, Numbers
from coldopen.selection.candidates import Passages
from coldopen.selection.redundancy import Redundancy
from coldopen.spans import Range

_STEP_SECONDS = 0.1
_SHORTLIST = 1500


def pack(
    passages: Passages,
    quality: Numbers,
    seconds: tuple[float, float],
    redundancy: Redundancy,
    taken: Sequence[Range] = (),
) -> list[int]:
    """Rows whose lengths add up to the range, or else to as much as fits below it."""
    ranges = passages.ranges
    order = np.argsort(-quality, kind="stable")
    for first, stop in taken:
        order = order[(passages.stop[order] <= first) | (passages.first[order] >= stop)]
    waiting = order.tolist()
    rows: list[int] = []
    banned: list[Range] = []  # Comparing is slow and repeats are rare, so a ban waits for one.

    def allowed(row: int) -> bool:
        one = ranges[row]
        return not any(
            redundancy.repeats(one, other)
            for other in banned
            if one[1] <= other[0] or other[1] <= one[0]
        )

    while True:
        # The shortlist is refilled, since what was banned may have been most of it.
        rows = list(filter(allowed, rows))
        while waiting and len(rows) < _SHORTLIST:
            more, waiting = waiting[:_SHORTLIST], waiting[_SHORTLIST:]
            rows.extend(filter(allowed, more))
        chosen = _knapsack(passages, quality, np.array(rows, np.intp), seconds)
        chosen.sort(key=lambda row: -quality[row])
        together = [*taken, *(ranges[row] for row in chosen)]
        repeated = [
            one for one, other in combinations(together, 2) if redundancy.repeats(one, other)
        ]
        if not repeated:
            return chosen
        # The better of the two stays on offer, with the other cuts of the same moment.
        banned.append(repeated[0])


def _knapsack(
    passages: Passages, quality: Numbers, rows: Indices, seconds: tuple[float, float]
) -> list[int]:
    """Passages that do not overlap, with the best quality per second."""
    rows = rows[np.argsort(passages.stop[rows], kind="stable")]
    steps = np.round(passages.seconds[rows] / _STEP_SECONDS).astype(int)
    earlier = np.searchsorted(passages.stop[rows], passages.first[rows], "right")
    size = max(0, int(seconds[1] / _STEP_SECONDS)) + 1
    # best[n, t]: the most that the first n passages give in exactly t steps.
    best = np.full((len(rows) + 1, size), -np.inf)
    best[0, 0] = 0
    for index, (row, length) in enumerate(zip(rows, steps, strict=True)):
        best[index + 1] = best[index]
        if length < size:
            with_it = best[earlier[index], : size - length] + quality[row] * length
            np.maximum(with_it, best[index, length:], out=best[index + 1, length:])

    reached = np.flatnonzero(np.isfinite(best[-1]))
    fitting = reached[reached >= max(1, seconds[0] / _STEP_SECONDS)]
    left = fitting[np.argmax(best[-1, fitting] / fitting)] if len(fitting) else reached[-1]
    chosen, count = [], len(rows)
    while left:
        if best[count, left] == best[count - 1, left]:
            count -= 1
        else:
            chosen.append(int(rows[count - 1]))
            left, count = left - steps[count - 1], earlier[count - 1]
    return chosen
