"""Runs of sentences that could be a clip, as arrays with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from coldopen.columns import Columns, Flags, Indices, Numbers
from coldopen.edit_list import CLIP_OVERHEAD_SECONDS
from coldopen.selection.disfluency import filler_words
from coldopen.spans import Range
from coldopen.transcript import text_of


def clip_texts(columns: Columns, sentences: Range, skipped: int) -> list[str]:
    first, stop = sentences
    return [text_of(columns.sentences[first].words[skipped:]), *columns.texts[first + 1 : stop]]


@dataclass(frozen=True)
class Candidates:
    columns: Columns
    first: Indices
    stop: Indices
    skipped: Indices  # Filler words that are dropped from the first sentence.

    @classmethod
    def starting_at(
        cls, columns: Columns, firsts: Indices, goes_on: Flags, longest: float
    ) -> "Candidates":
        """Every run from these sentences, as far as each next one may go on from the last."""
        ends = np.append(np.flatnonzero(~goes_on), len(columns))
        by_rule = ends[np.searchsorted(ends, firsts, "right")]
        latest = columns.start[firsts] + longest - CLIP_OVERHEAD_SECONDS
        by_time = np.searchsorted(np.maximum.accumulate(columns.end), latest, "right")
        counts = (np.minimum(by_rule, by_time) - firsts).clip(min=0)
        first = np.repeat(firsts, counts)
        place = np.arange(len(first)) - np.repeat(np.cumsum(counts) - counts, counts)
        skipped = np.array([filler_words(columns.sentences[row].words) for row in firsts], np.intp)
        return cls(columns, first, first + place + 1, np.repeat(skipped, counts))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: Flags | Indices | Sequence[int]) -> Self:
        return replace(
            self, first=self.first[which], stop=self.stop[which], skipped=self.skipped[which]
        )

    @cached_property
    def ranges(self) -> list[Range]:
        return list(zip(self.first.tolist(), self.stop.tolist(), strict=True))

    @property
    def last(self) -> Indices:
        return self.stop - 1

    @cached_property
    def seconds(self) -> Numbers:
        """What each adds to a trailer's length."""
        sentences, starts = self.columns.sentences, self.columns.start[self.first]
        for row in np.flatnonzero(self.skipped):
            starts[row] = sentences[self.first[row]].words[self.skipped[row]].start
        return np.asarray(self.columns.end[self.last] - starts + CLIP_OVERHEAD_SECONDS)

    def texts(self, row: int) -> list[str]:
        return clip_texts(self.columns, self.ranges[row], self.skipped[row])

    def total(self, values: Numbers | Flags) -> Numbers:
        running = np.concatenate([[0.0], np.cumsum(values)])
        return np.asarray(running[self.stop] - running[self.first])

    def mean(self, values: Numbers | Flags) -> Numbers:
        """Over words, so that a "Yeah." counts for little."""
        return self.total(values * self.columns.words) / self.total(self.columns.words)
