"""Beam search for the sets of clips that fill a length best."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from coldopen.columns import Indices, Numbers
from coldopen.limits import MAX_TRAILER_SECONDS
from coldopen.selection.candidates import Candidates
from coldopen.selection.config import MAX_PAUSE_SECONDS, SelectionConfig
from coldopen.selection.redundancy import Redundancy

_STEP_SECONDS = 3  # Clips and drafts compete only with those of about their own length.
_BEAM_A_STEP = 5
_WHOLE_A_ROUND = 150
_SECONDS_A_ROUND = 25  # Of the length, for each clip that is tried after the time can be filled.


@dataclass(frozen=True, slots=True)
class Draft:
    rows: tuple[int, ...] = ()  # Of the candidates.
    seconds: float = 0.0
    gain: float = 0.0  # Grows with the time that is filled.
    fixed: float = 0.0  # Comes with each clip, whatever its length.

    @property
    def score(self) -> float:
        return self.fixed + self.gain / (self.seconds or 1)


def best_by_length(
    seconds: Numbers, scores: Numbers, count: int, places: Numbers | float = 0
) -> Indices:
    """The best few of each length, and place: the winners, then the seconds, and so on."""
    steps = seconds // _STEP_SECONDS + places * MAX_TRAILER_SECONDS
    order = np.lexsort((-scores, steps))
    rank = np.arange(len(order)) - np.searchsorted(steps[order], steps[order])
    return order[np.argsort(rank, kind="stable")[: (rank < count).sum()]]


class Assembler:
    def __init__(
        self,
        candidates: Candidates,
        worth: Numbers,
        edges: Numbers,
        jumps: Numbers,
        redundancy: Redundancy,
    ) -> None:
        """`worth` counts by a clip's share of the time, and `edges` in full.

        `jumps[a, b]` is what it costs to add b to a draft in which a is its best companion.
        """
        self._candidates, self._redundancy = candidates, redundancy
        self._gain, self._edges = worth * candidates.seconds, edges
        self._jumps = jumps
        # Two that touch are on offer as one clip, unless a silence lies between them.
        silent = candidates.columns.pause_before[candidates.first] > MAX_PAUSE_SECONDS
        before = candidates.stop[:, None] < candidates.first + silent
        self._apart = before | before.T

    def alone(self, row: int, bonus: float = 0) -> Draft:
        seconds = self._candidates.seconds[row]
        return Draft((row,), seconds, self._gain[row], self._edges[row] + bonus)

    def fill(self, beam: list[Draft], wanted: tuple[float, float], most: int) -> list[Draft]:
        """Drafts of up to `most` clips in that length, best first; or else the longest."""
        whole = [draft for draft in beam if draft.seconds >= wanted[0]]
        longest, spare = (
            max(beam, key=lambda draft: draft.seconds),
            1 + wanted[1] // _SECONDS_A_ROUND,
        )
        while (beam := [d for d in beam if d.seconds < wanted[0] and len(d.rows) < most]) and spare:
            done, beam = self._extend(beam, wanted)
            whole += done
            spare -= bool(done)
            longest = max([longest, *beam], key=lambda draft: draft.seconds)
        return sorted(whole, key=lambda draft: -draft.score) or [longest]

    def _extend(
        self, beam: list[Draft], wanted: tuple[float, float]
    ) -> tuple[list[Draft], list[Draft]]:
        """Each draft with one more clip: the best that are whole, and the best that are not."""
        held = np.array([draft.rows for draft in beam], np.intp).reshape(len(beam), -1)
        so_far = np.array([(draft.seconds, draft.gain, draft.fixed) for draft in beam]).T[..., None]
        own = self._candidates.seconds
        jump = self._jumps[held].min(axis=1) if held.size else 0
        seconds, fixed = so_far[0] + own, so_far[2] + self._edges - jump
        gain = so_far[1] + self._gain
        fits = self._apart[held].all(axis=1) & (seconds <= wanted[1])
        ranges, seen = self._candidates.ranges, set()

        def drafts(cells: Indices) -> Iterator[Draft]:
            for at, row in zip(*np.unravel_index(cells, fits.shape), strict=True):
                rows = (*beam[at].rows, int(row))
                repeats = (self._redundancy.repeats(ranges[row], ranges[r]) for r in rows[:-1])
                if frozenset(rows) not in seen and not any(repeats):
                    seen.add(frozenset(rows))
                    yield Draft(rows, seconds[at, row], gain[at, row], fixed[at, row])

        scores = (fixed + gain / seconds).ravel()
        done = np.flatnonzero(fits & (seconds >= wanted[0]))
        short = np.flatnonzero(fits & (seconds < wanted[0]))
        promise = (fixed + gain / wanted[1]).ravel()
        return (
            [*islice(drafts(done[np.argsort(-scores[done], kind="stable")]), _WHOLE_A_ROUND)],
            [*drafts(short[best_by_length(seconds.ravel()[short], promise[short], _BEAM_A_STEP)])],
        )


def finalists(
    drafts: list[Draft], candidates: Candidates, count: int, config: SelectionConfig
) -> list[Draft]:
    """The best drafts that differ: a critic gains nothing from ten cuts of one moment."""
    sentences = [[r for row in d.rows for r in range(*candidates.ranges[row])] for d in drafts]
    uses, left = Counter[int](), list(range(len(drafts)))
    chosen: list[Draft] = []

    def freshness(at: int) -> float:
        used = sum(uses[row] for row in sentences[at]) / (len(sentences[at]) or 1)
        return drafts[at].score - config.repeat * used

    while left and len(chosen) < count:
        left.remove(best := max(left, key=freshness))
        uses.update(sentences[best])
        chosen.append(drafts[best])
    return chosen
