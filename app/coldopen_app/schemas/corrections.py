"""Corrections of an episode's words, chapters and ads."""

from typing import Self

from pydantic import BaseModel, Field, model_validator

from coldopen.limits import MAX_CORRECTIONS
from coldopen.selection.clip_requests import Seconds
from coldopen_app.schemas.episodes import ONE_LINE, Title

MAX_MARKS = 255  # An ID3 table of contents holds no more.


class SpanView(BaseModel, extra="forbid"):
    start: Seconds
    end: Seconds

    @model_validator(mode="after")
    def _is_in_order(self) -> Self:
        if self.start > self.end:
            raise ValueError("`start` must not come after `end`")
        return self


class RewordingView(SpanView):
    text: str = Field(
        max_length=1000,
        pattern=ONE_LINE,
        description="What is really said in place of the words between these times, if anything.",
    )


class ChapterView(BaseModel, extra="forbid"):
    start: Seconds
    title: Title


class CorrectionsView(BaseModel, extra="forbid"):
    words: list[RewordingView] = Field(
        default=[], description=f"An episode may have {MAX_CORRECTIONS}, over several requests."
    )
    chapters: list[ChapterView] | None = Field(
        default=None,
        min_length=1,
        max_length=MAX_MARKS,
        description="All of them. With `null`, Coldopen finds them.",
    )
    ads: list[SpanView] | None = Field(
        default=None,
        max_length=MAX_MARKS,
        description="All of them, in whole sentences. With `null`, Coldopen finds them.",
    )
