"""An analysis's scenes as JSON."""

from typing import Any

from coldopen.analysis import Analysis
from coldopen.structure.scenes.segmentation import segment
from coldopen.structure.scenes.segments import Segment


def describe_scenes(analysis: Analysis) -> dict[str, list[dict[str, Any]]]:
    """`scenes` and `between_scenes` together cover every sentence once."""
    sentences, timed = analysis.sentences, analysis.timing != "none"

    def span(found: Segment) -> dict[str, Any]:
        return {
            "start": round(sentences[found.first].start, 3) if timed else None,
            "end": round(sentences[found.stop - 1].end, 3) if timed else None,
            "sentences": [found.first, found.stop],
        }

    def scene(found: Segment) -> dict[str, Any]:
        return span(found) | {
            "scene": found.scene,
            "relation": found.relation,
            "characters": list(found.characters),
            "time": found.time,
            "place": found.place,
        }

    segments = segment(sentences, analysis.language)
    return {
        "scenes": [scene(found) for found in segments if found.kind == "scene"],
        "between_scenes": [span(s) | {"kind": s.kind} for s in segments if s.kind != "scene"],
    }
