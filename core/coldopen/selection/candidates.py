"""Every run of whole sentences that could be a clip, as arrays with a row for each."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.columns import Columns, Flags, Indices, Numbers
from coldopen.edit_list import CLIP_OVERHEAD_SECONDS


@dataclass(frozen=True)
class Passages:
    columns: Columns
    first: Indices
    stop: Indices

    @classmethod
    def within(
        cls, columns: Columns, usable: Flags, seconds: tuple[float, float], breaks: Flags
    ) -> "Passages":
        """All runs of usable sentences with a length in that range and no break inside."""
        broken = np.cumsum(breaks)
        firsts, stops = [], []
        first = last = np.flatnonzero(usable)
        while len(first):
            length = columns.end[last] - columns.start[first] + CLIP_OVERHEAD_SECONDS
            alive = usable[last] & (broken[last] == broken[first]) & (length <= seconds[1])
            firsts.append(first[alive & (length >= seconds[0])])
            stops.append(last[alive & (length >= seconds[0])] + 1)
            alive &= last + 1 < len(columns)
            first, last = first[alive], last[alive] + 1
        return cls(columns, np.concatenate([*firsts, first]), np.concatenate([*stops, first]))

    def __len__(self) -> int:
        return len(self.first)

    def __getitem__(self, which: Flags | Indices | Sequence[int]) -> "Passages":
        return Passages(self.columns, self.first[which], self.stop[which])

    @property
    def ranges(self) -> list[tuple[int, int]]:
        return list(zip(self.first.tolist(), self.stop.tolist(), strict=True))

    @property
    def last(self) -> Indices:
        return self.stop - 1

    @property
    def seconds(self) -> Numbers:
        """What each adds to a trailer's length."""
        spoken: Numbers = self.columns.end[self.last] - self.columns.start[self.first]
        return spoken + CLIP_OVERHEAD_SECONDS

    def total(self, values: Numbers | Flags) -> Numbers:
        running = np.concatenate([[0.0], np.cumsum(values)])
        return np.asarray(running[self.stop] - running[self.first])

    def mean(self, values: Numbers | Flags) -> Numbers:
        """Over words, so that a "Yeah." counts for little."""
        return self.total(values * self.columns.words) / self.total(self.columns.words)
