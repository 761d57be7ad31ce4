"""Trailers and analyses as the JSON that the command line prints and the API answers."""

from collections.abc import Mapping
from dataclasses import asdict
from pathlib import Path
from typing import Any

from coldopen.analysis import Analysis, Sentence
from coldopen.edit_list import Clip, EditList, Trailer
from coldopen.spans import Span
from coldopen.text.sensitive import strong_language


def _said(place: Span | Sentence, text: str, timed: bool) -> dict[str, Any]:
    return {
        "start": round(place.start, 3) if timed else None,
        "end": round(place.end, 3) if timed else None,
        "text": text,
    }


def describe_clip(clip: Clip, timed: bool = True) -> dict[str, Any]:
    facts = {"reason": clip.reason, "score": clip.score, "joined": clip.joined}
    return _said(clip.cut, clip.text, timed) | facts


def _edit(edit: EditList, language: str, timed: bool) -> dict[str, Any]:
    return {
        "clips": [describe_clip(clip, timed) for clip in edit.clips],
        "runners_up": [describe_clip(clip, timed) for clip in edit.runners_up],
        "method": edit.method,
        "review": list(edit.review),
        "strong_language": strong_language(" ".join(clip.text for clip in edit.clips), language),
    }


def describe(trailer: Trailer) -> dict[str, Any]:
    return {
        "duration": round(trailer.captions.duration, 3),
        "language": trailer.captions.language,
        **_edit(trailer.edit, trailer.captions.language, timed=True),
        "warnings": list(trailer.warnings),
        "timings": {stage: round(seconds, 3) for stage, seconds in trailer.timings.items()},
    }


def describe_analysis(
    analysis: Analysis,
    edit: EditList,
    arc_dictionary: Path | None = None,
    titles: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """`titles` are those that a language model has written for its chapters."""
    # Imported late: every trailer is described, and needs none of this.
    from coldopen.results.narrative import describe_narrative
    from coldopen.results.scenes import describe_scenes
    from coldopen.structure.arc.dictionary import load_dictionary

    timed = analysis.timing != "none"
    return {
        "language": analysis.language,
        **_edit(edit, analysis.language, timed),
        "warnings": [*analysis.warnings, *edit.warnings],
        "sentences": [
            _said(sentence, sentence.text, timed) | {"scores": asdict(sentence.scores)}
            for sentence in analysis.sentences
        ],
        **describe_narrative(analysis, load_dictionary(arc_dictionary), titles or {}),
        **describe_scenes(analysis),
    }
