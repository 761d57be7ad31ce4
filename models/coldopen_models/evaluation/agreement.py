"""How well two divisions of a text agree, when boundaries a few sentences apart count as one."""

from collections.abc import Iterable, Sequence

import numpy as np

from coldopen.errors import BadInputError
from coldopen.structure.scenes.segments import Segment
from coldopen_models.datasets.works import Work, boundaries
from coldopen_models.evaluation.statistics import markdown

Pair = tuple[Sequence[Segment], Sequence[Segment]]


def matched(one: Sequence[float], other: Sequence[float], tolerance: float) -> int:
    """The most pairs that two sorted lists give, with no item in two pairs."""
    count = place = 0
    for row in one:
        while place < len(other) and other[place] < row - tolerance:
            place += 1
        if place < len(other) and other[place] <= row + tolerance:
            count, place = count + 1, place + 1
    return count


def f1(pairs: Sequence[Pair], tolerance: int) -> float:
    rows = [[np.flatnonzero(boundaries(side)).tolist() for side in pair] for pair in pairs]
    hits = sum(matched(one, other, tolerance) for one, other in rows)
    return 2 * hits / max(sum(len(one) + len(other) for one, other in rows), 1)


def kappa(pairs: Sequence[Pair], tolerance: int) -> float:
    """Cohen's, on ScANT's tags: 1 for the first and the last sentence of a scene's segment."""

    def edges(segments: Sequence[Segment]) -> list[int]:
        rows = {row for s in segments if s.kind == "scene" for row in (s.first, s.stop - 1)}
        return sorted(rows - {0, segments[-1].stop - 1})  # The text's own ends are no feat.

    counts = [
        (matched(edges(a), edges(b), tolerance), len(edges(a)), len(edges(b)), a[-1].stop)
        for a, b in pairs
    ]
    totals = np.sum(counts, axis=0)
    both, one, other = totals[:3] / totals[3]
    by_chance = one + other - 2 * one * other
    return float(1 - (one + other - 2 * both) / by_chance) if by_chance else 1.0


def table(caption: str, methods: Iterable[tuple[str, Sequence[Pair]]], tolerance: int) -> str:
    header = ["", "F1, exact", f"F1, within {tolerance}"]
    header += ["Kappa, exact", f"Kappa, within {tolerance}"]
    rows = (
        [name, *(f"{measure(pairs, n):.2f}" for measure in (f1, kappa) for n in (0, tolerance))]
        for name, pairs in methods
    )
    return markdown(caption, header, rows)


def annotators(one: Sequence[Work], other: Sequence[Work], tolerance: int) -> str:
    """Texts are paired by their words, since each annotator's files may have their own names."""
    theirs = {tuple(work.sentences): work.segments for work in other}
    pairs = {
        work.text.id: (work.segments, theirs[key])
        for work in one
        if (key := tuple(work.sentences)) in theirs
    }
    if not pairs:
        raise BadInputError("The two folders have no text in common.")
    rows = [*((name, [pair]) for name, pair in pairs.items()), ("All", [*pairs.values()])]
    return table(f"Agreement on the {len(pairs)} texts that both folders hold.", rows, tolerance)
