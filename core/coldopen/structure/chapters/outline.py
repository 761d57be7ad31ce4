"""An episode's chapters, and the Podcasting 2.0 file that lists them."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

from coldopen.analysis import Analysis
from coldopen.errors import BadInputError
from coldopen.structure.chapters.starts import chapter_starts
from coldopen.structure.chapters.titles import titles

MEDIA_TYPE = "application/json+chapters"
_LEAD_SECONDS = 0.3  # A player that jumps to a word's reported start clips its first sound.


@dataclass(frozen=True, slots=True)
class Chapter:
    sentences: tuple[int, int]  # Half-open.
    start: float  # The chapters cover the whole episode, its music and silences too.
    end: float
    title: str


def chapters(analysis: Analysis) -> list[Chapter]:
    sentences = analysis.sentences
    ranges = list(pairwise([*chapter_starts(sentences, analysis.language), len(sentences)]))
    inner = [_just_before(analysis, first) for first, _ in ranges[1:]]
    times = pairwise([0.0, *inner, max(analysis.duration, sentences[-1].end)])
    named = titles([sentences[first:stop] for first, stop in ranges], analysis.language)
    return [
        Chapter(found, start, end, title)
        for found, (start, end), title in zip(ranges, times, named, strict=True)
    ]


def timed_chapters(analysis: Analysis) -> list[Chapter]:
    """For a file that players will trust."""
    if analysis.timing == "none":
        raise BadInputError("Chapters need times: give audio, or a JSON, WebVTT or SRT transcript.")
    return chapters(analysis)


def chapters_json(found: Sequence[Chapter]) -> str:
    entries = [{"startTime": round(c.start, 3), "title": c.title} for c in found]
    return (
        json.dumps({"version": "1.2.0", "chapters": entries}, ensure_ascii=False, indent=2) + "\n"
    )


def _just_before(analysis: Analysis, index: int) -> float:
    before, sentence = analysis.sentences[index - 1 : index + 1]
    return sentence.start - min(_LEAD_SECONDS, max(0.0, sentence.start - before.end))
