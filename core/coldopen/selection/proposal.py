"""A language model's cut of a trailer, held to the ad, safety and length checks."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from coldopen.columns import Columns, Flags
from coldopen.edit_list import CLIP_OVERHEAD_SECONDS
from coldopen.selection.config import MAX_PAUSE_SECONDS, RUNNERS_UP
from coldopen.selection.redundancy import Redundancy
from coldopen.selection.strategies import Choice, Pick

MAX_CLIPS = 12
MAX_SPARES = 6
_MOST_CHANGES = 4


@dataclass(frozen=True, slots=True)
class Proposal:
    clips: tuple[Pick, ...] = ()  # In playing order.
    spares: tuple[Pick, ...] = ()  # Best first, to make up the length.


def follow(
    proposal: Proposal,
    columns: Columns,
    usable: Flags,
    wanted: tuple[float, float],
    continuous: bool,
) -> Choice | None:
    """The proposal with the fewest changes that pass the checks, or None if no few will do."""
    redundancy = Redundancy(columns.texts)
    offered = (*proposal.clips, *proposal.spares)
    sound = _distinct((p for p in offered if usable[slice(*p.sentences)].all()), redundancy)
    if continuous:  # Each runner-up can be asked for, so each must have the length.
        moved = _with_moved_ends(sound, columns, usable)
        fitting = (pick for pick in moved if wanted[0] <= _seconds(pick, columns) <= wanted[1])
        whole = _distinct(fitting, redundancy)
        return Choice(tuple(whole[:1]), tuple(whole[1:][:RUNNERS_UP])) if whole else None
    own = [pick for pick in sound if pick in proposal.clips]
    spares = sound[len(own) :]
    parts = {p: [*_without_silences(p, columns)] for p in sound}
    seconds = {p: sum(_seconds(part, columns) for part in parts[p]) for p in sound}
    for cut in _variants(own, spares):
        if wanted[0] <= sum(seconds[pick] for pick in cut) <= wanted[1]:
            picks = tuple(part for pick in cut for part in parts[pick])
            return Choice(picks, tuple([pick for pick in sound if pick not in cut][:RUNNERS_UP]))
    return None


def _distinct(picks: Iterable[Pick], redundancy: Redundancy) -> list[Pick]:
    kept: list[Pick] = []
    for pick in picks:
        if not any(redundancy.repeats(pick.sentences, other.sentences) for other in kept):
            kept.append(pick)
    return kept


def _variants(own: Sequence[Pick], spares: Sequence[Pick]) -> Iterator[list[Pick]]:
    """The cut as it is, then with clips added or left out. Its opening and close go last."""
    middle_first = sorted(own, key=lambda pick: (pick.is_lead, pick in (own[0], own[-1])))
    for count in range(_MOST_CHANGES + 1):
        for changed in combinations([*spares, *middle_first], count):
            kept = [pick for pick in own if pick not in changed]
            close = max(len(kept) - 1, 1)
            yield [*kept[:close], *(pick for pick in spares if pick in changed), *kept[close:]]


def _with_moved_ends(picks: Sequence[Pick], columns: Columns, usable: Flags) -> Iterator[Pick]:
    """Each passage as it is, and then with its end moved by a few sentences."""
    for moved in sorted(range(-_MOST_CHANGES, _MOST_CHANGES + 1), key=abs):
        for pick in picks:
            first, stop = pick.sentences[0], pick.sentences[1] + moved
            if first < stop <= len(columns) and usable[first:stop].all():
                yield replace(pick, sentences=(first, stop), dropped=0) if moved else pick


def _without_silences(pick: Pick, columns: Columns) -> Iterator[Pick]:
    first, stop = pick.sentences
    for row in range(first + 1, stop):
        if columns.pause_before[row] > MAX_PAUSE_SECONDS:
            yield replace(pick, sentences=(pick.sentences[0], row), dropped=0)
            pick = replace(pick, sentences=(row, stop), skipped=0)
    yield pick


def _seconds(pick: Pick, columns: Columns) -> float:
    first, last = (columns.sentences[row] for row in (pick.sentences[0], pick.sentences[1] - 1))
    spoken = last.words[-1 - pick.dropped].end - first.words[pick.skipped].start
    return spoken + CLIP_OVERHEAD_SECONDS
