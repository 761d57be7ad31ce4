"""Trailers and analyses as the JSON that the command line prints and the API answers."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

from coldopen.analysis import Analysis, Sentence
from coldopen.edit_list import Clip, EditList, Trailer


def _said(speech: Clip | Sentence, timed: bool) -> dict[str, Any]:
    return {
        "start": round(speech.start, 3) if timed else None,
        "end": round(speech.end, 3) if timed else None,
        "text": speech.text,
    }


def _edit(edit: EditList, timed: bool) -> dict[str, Any]:
    def clip(found: Clip) -> dict[str, Any]:
        return _said(found, timed) | {"reason": found.reason, "score": found.score}

    return {
        "clips": [*map(clip, edit.clips)],
        "runners_up": [*map(clip, edit.runners_up)],
        "method": edit.method,
        "review": list(edit.review),
    }


def describe(trailer: Trailer) -> dict[str, Any]:
    return {
        "duration": round(trailer.captions.duration, 3),
        "language": trailer.captions.language,
        **_edit(trailer.edit, timed=True),
        "warnings": list(trailer.warnings),
        "timings": {stage: round(seconds, 3) for stage, seconds in trailer.timings.items()},
    }


def describe_analysis(
    analysis: Analysis, edit: EditList, arc_dictionary: Path | None = None
) -> dict[str, Any]:
    # Imported late: every trailer is described, and needs none of this.
    from coldopen.results.narrative import describe_narrative
    from coldopen.results.scenes import describe_scenes
    from coldopen.structure.arc.dictionary import load_dictionary

    timed = analysis.timing != "none"
    return {
        "language": analysis.language,
        **_edit(edit, timed),
        "warnings": [*analysis.warnings, *edit.warnings],
        "sentences": [
            _said(sentence, timed) | {"scores": asdict(sentence.scores)}
            for sentence in analysis.sentences
        ],
        **describe_narrative(analysis, load_dictionary(arc_dictionary)),
        **describe_scenes(analysis),
    }
