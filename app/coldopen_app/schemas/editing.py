"""An episode's analysis and its edits."""

from typing import Annotated, Any

from pydantic import BaseModel, Field, StrictBool

from coldopen.edit_list import CLIP_OVERHEAD_SECONDS
from coldopen.limits import (
    MAX_EDIT_CLIPS,
    MAX_EDIT_SECONDS,
    MAX_TRAILER_SECONDS,
    MIN_TRAILER_SECONDS,
)
from coldopen.selection.clip_requests import ClipRequest, Wanted
from coldopen.selection.config import MAX_PAUSE_SECONDS
from coldopen_app.schemas.episodes import ClipView, TrailerView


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


class WordColumns(BaseModel):
    analysis: str
    sentences: list[int] = Field(description="The number of each one's first word, then the total.")
    text: list[str] = Field(description="Each begins with the space before it, if any.")
    start: list[float]
    end: list[float]


AnalysisId = Annotated[
    str | None, Field(description="Its `id`, to be refused if the numbers have changed since.")
]


class EditRequest(BaseModel, extra="forbid"):
    clips: list[Wanted] = Field(
        min_length=1,
        max_length=500,
        description="In playing order. A pair of numbers is a half-open range of sentences.",
        examples=[[{"start": 312.4, "end": 331.9}, [3, 6]]],
    )
    analysis: AnalysisId = None


class DraftClip(ClipRequest, frozen=True):
    pinned: StrictBool = False


class FillRequest(BaseModel, extra="forbid"):
    clips: list[DraftClip] = Field(max_length=MAX_EDIT_CLIPS)
    without: list[ClipRequest] = Field(
        default=[], max_length=MAX_EDIT_CLIPS, description="Passages that are not to be chosen."
    )
    seconds: float | None = Field(
        default=None,
        ge=MIN_TRAILER_SECONDS,
        le=MAX_TRAILER_SECONDS,
        strict=True,
        description="The trailer's own length when left out.",
    )
    analysis: AnalysisId = None


class EditClip(ClipView):
    sentences: tuple[int, int] = Field(description="Those that hold its words.")
    words: tuple[int, int]
    captions: list[str] = Field(description="Its words as its captions spell them.")
    joined: bool
    reason: str
    score: float


class DraftView(BaseModel):
    clips: list[EditClip]


class EditLimits(BaseModel):
    max_seconds: float = MAX_EDIT_SECONDS
    clip_overhead_seconds: float = Field(
        default=CLIP_OVERHEAD_SECONDS, description="What each clip adds beyond its words."
    )
    max_pause_seconds: float = Field(
        default=MAX_PAUSE_SECONDS, description="A longer pause splits a range of sentences."
    )


class EditView(BaseModel):
    analysis: str
    version: str = Field(description="The `ETag`, without its quotes.")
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
