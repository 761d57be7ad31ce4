"""Each scene's characters, time and place, and how it follows from the scenes before."""

from collections.abc import Sequence
from dataclasses import replace

from coldopen.structure.scenes.english import cue
from coldopen.structure.scenes.features import OPENING_CHARACTERS, Evidence
from coldopen.structure.scenes.mentions import head, main_characters
from coldopen.structure.scenes.segments import Relation, Segment

_OPENING_SENTENCES = 3  # A scene is set at its start; later times and places are only talked of.
_DEPARTURES: tuple[Relation, ...] = ("concurrence", "prolepsis", "analepsis")


def described(
    cuts: Sequence[tuple[Segment, bool]], story: Sequence[bool], evidence: Evidence
) -> list[Segment]:
    """`cuts` says of each segment whether a change of scene was seen before it."""
    segments: list[Segment] = []
    told: list[Segment] = []  # The scene segments of the story in hand.
    count = 0
    for found, changed in cuts:
        if found.kind == "scene":
            if told and not all(story[told[-1].stop : found.first]):
                told = []
            found = replace(_set(found, evidence), opens_story=not told)
            if told and not changed:
                found = replace(found, scene=told[-1].scene)
            elif len(told) > 1 and _returns(found, told[-2], told[-1]):
                found = replace(found, scene=told[-2].scene)
            else:
                relation = _relation(found, told[-1], evidence) if told else None
                count += 1
                found = replace(found, scene=count, relation=relation)
            told.append(found)
        segments.append(found)
    return segments


def _set(found: Segment, evidence: Evidence) -> Segment:
    said = evidence.mentions[found.first : found.stop]
    if not said:
        return found
    opening = evidence.told[found.first : found.stop][:_OPENING_SENTENCES]
    times = (match[0] for text in opening if (match := cue("time").search(text)))
    places = (place for sentence in said[: 2 * _OPENING_SENTENCES] for place in sentence.places)
    return replace(
        found, characters=main_characters(said), time=next(times, None), place=next(places, None)
    )


def _returns(found: Segment, left: Segment, between: Segment) -> bool:
    """Whether the teller comes back from a flashback or another thread to the scene before it."""

    def shared(other: Segment) -> float:
        ours, theirs = ({*map(head, one.characters)} for one in (found, other))
        return len(ours & theirs) / max(len(ours | theirs), 1)

    moved = found.place and left.place and head(found.place) != head(left.place)
    embedded = between.relation in ("analepsis", "concurrence") or (
        len(between.characters) > 1 and shared(between) == 0
    )
    return embedded and not moved and not found.time and shared(left) > max(shared(between), 0.4)


def _relation(found: Segment, before: Segment, evidence: Evidence) -> Relation | None:
    if not evidence.mentions:
        return None
    lead = evidence.told[max(before.stop, found.first - 1) : found.first + 1]
    opening = " ".join(text[:OPENING_CHARACTERS] for text in lead)
    for relation in _DEPARTURES:
        if cue(relation).search(opening):
            return relation
    recalled = evidence.columns["pluperfect"][found.first : found.stop][:_OPENING_SENTENCES]
    return "analepsis" if recalled.all() else "sequence"
