"""SceneML's units. A scene keeps one time, one place and the same main characters.

Transitions, and segments that resume an earlier scene, come only from brat files.
"""

from dataclasses import dataclass
from typing import Literal

Kind = Literal["scene", "transition", "non-scene"]
Relation = Literal["sequence", "analepsis", "prolepsis", "concurrence"]


@dataclass(frozen=True, slots=True)
class Segment:
    """Sentences `first` to `stop`, half-open. Only the kind "scene" has the fields after them."""

    kind: Kind
    first: int
    stop: int
    scene: int | None = None  # Segments with one number describe the same scene.
    relation: Relation | None = None  # Of a new scene to the one before it in its story.
    characters: tuple[str, ...] = ()  # These three are in the segment's own words.
    time: str | None = None
    place: str | None = None
