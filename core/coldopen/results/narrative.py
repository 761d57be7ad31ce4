"""An analysis's chapters, stories, advertisements and arc, as JSON."""

from collections.abc import Mapping
from typing import Any

from coldopen.analysis import Analysis
from coldopen.spans import Range
from coldopen.structure.arc.curves import Arc, narrative_arc, reference
from coldopen.structure.arc.dictionary import Dictionary
from coldopen.structure.chapters.outline import chapters
from coldopen.structure.chapters.written_titles import retitled
from coldopen.structure.stories import ad_spans, narrativity, story_spans


def describe_narrative(
    analysis: Analysis, dictionary: Dictionary, titles: Mapping[str, str]
) -> dict[str, Any]:
    sentences = analysis.sentences

    def place(found: Range, start: float, end: float) -> dict[str, Any]:
        timed = analysis.timing != "none"
        return {
            "start": round(start, 3) if timed else None,
            "end": round(end, 3) if timed else None,
            "sentences": list(found),
        }

    def span(found: Range) -> dict[str, Any]:
        said = sentences[slice(*found)]
        return place(found, said[0].start, said[-1].end) | {"text": " ".join(s.text for s in said)}

    arc = narrative_arc(analysis, dictionary)
    return {
        "chapters": [
            place(c.sentences, c.start, c.end) | {"title": c.title}
            for c in retitled(chapters(analysis), analysis, titles)
        ],
        "stories": [*map(span, story_spans(sentences))],
        "ads": [*map(span, ad_spans(sentences))],
        "narrativity": round(narrativity(sentences), 4),
        "arc": arc and _arc(arc),
    }


def _arc(arc: Arc) -> dict[str, Any]:
    return {"score": round(arc.score, 2), "dictionary": arc.dictionary} | {
        part: {
            "score": round(curve.score, 2),
            "rates": [round(rate, 2) for rate in curve.rates],
            "reference": [round(value, 3) for value in reference(part)],
        }
        for part, curve in arc.curves.items()
    }
