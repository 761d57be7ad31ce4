"""Stretches of the one timeline: seconds of decoded audio since the first sample."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

Range = tuple[int, int]  # Half-open, of sentences or words.


def to_samples(seconds: float, rate: int) -> int:
    return round(seconds * rate)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start


def merge(spans: Iterable[Span], collar: float = 0) -> list[Span]:
    """The spans in order, joined where they overlap or lie no further apart than `collar`."""
    merged: list[Span] = []
    for span in sorted(spans):
        if merged and span.start <= merged[-1].end + collar:
            merged[-1] = Span(merged[-1].start, max(span.end, merged[-1].end))
        else:
            merged.append(span)
    return merged


def true_runs(marks: Iterable[object]) -> list[Range]:
    """The ranges of consecutive true values."""
    runs, stop = [], 0
    for marked, run in groupby(marks, bool):
        first, stop = stop, stop + len(list(run))
        if marked:
            runs.append((first, stop))
    return runs
