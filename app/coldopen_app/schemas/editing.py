"""An episode's analysis and its edits."""

from typing import Annotated, Any

from pydantic import BaseModel, Field

from coldopen.edit_list import CLIP_OVERHEAD_SECONDS
from coldopen.limits import MAX_EDIT_SECONDS
from coldopen.selection.constraints import MAX_PAUSE_SECONDS
from coldopen_app.schemas.episodes import ClipView, TrailerView

Row = Annotated[int, Field(ge=0, strict=True)]


class SentenceView(ClipView):
    scores: dict[str, float]


class AnalysisView(BaseModel, extra="allow"):
    id: str = Field(description="Changes when another model has analysed the episode.")
    duration: float
    complete: bool = Field(description="False when only the opening was transcribed.")
    language: str
    sentences: list[SentenceView]
    clips: list[ClipView] = Field(description="The automatic trailer's.")
    runners_up: list[ClipView]
    chapters: list[dict[str, Any]]
    stories: list[ClipView]
    ads: list[ClipView]
    scenes: list[dict[str, Any]]
    narrativity: float
    arc: dict[str, Any] | None


class Waveform(BaseModel):
    duration: float
    levels: list[float] = Field(description="RMS at even steps, as a share of the highest.")


class EditRequest(BaseModel, extra="forbid"):
    clips: list[tuple[Row, Row]] = Field(
        min_length=1,
        max_length=500,
        description="Half-open ranges of the analysis's sentences, in any order.",
        examples=[[[3, 6], [20, 22]]],
    )
    analysis: str | None = Field(
        default=None, description="Its `id`, to be refused if the sentences have changed since."
    )


class EditClip(ClipView):
    sentences: tuple[int, int]
    reason: str
    score: float


class EditLimits(BaseModel):
    max_seconds: float = MAX_EDIT_SECONDS
    clip_overhead_seconds: float = Field(
        default=CLIP_OVERHEAD_SECONDS, description="What each clip adds beyond its words."
    )
    max_pause_seconds: float = Field(
        default=MAX_PAUSE_SECONDS, description="A longer pause between sentences starts a new clip."
    )


class EditView(BaseModel):
    analysis: str
    edited: bool
    can_undo: bool
    needs_review: bool
    review: list[str]
    clips: list[EditClip]
    runners_up: list[EditClip] = Field(description="With the automatic clips that were dropped.")
    trailer: TrailerView
    limits: EditLimits = EditLimits()


class SoundbiteView(BaseModel):
    start: float
    duration: float
    title: str
    tag: str


class SoundbiteList(BaseModel):
    soundbites: list[SoundbiteView]
