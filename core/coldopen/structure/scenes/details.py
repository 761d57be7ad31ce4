"""Each scene's characters, time and place, and how it follows from the scene before."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import count

from coldopen.structure.scenes.english import cue
from coldopen.structure.scenes.features import OPENING_CHARACTERS, Evidence
from coldopen.structure.scenes.mentions import main_characters
from coldopen.structure.scenes.segments import Relation, Segment

_OPENING_SENTENCES = 3  # A scene is set at its start; later times and places are only talked of.
_DEPARTURES: tuple[Relation, ...] = ("concurrence", "prolepsis", "analepsis")


def described(cuts: Sequence[Segment], story: Sequence[bool], evidence: Evidence) -> list[Segment]:
    segments: list[Segment] = []
    before: Segment | None = None
    numbers = count(1)
    for found in cuts:
        if found.kind == "scene":
            relation = None
            if before and all(story[before.stop : found.first]):
                relation = _relation(found, before, evidence)
            before = found = replace(_set(found, evidence), scene=next(numbers), relation=relation)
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
