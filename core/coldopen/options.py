"""What a user may ask of one trailer, the same on the command line and over HTTP."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator

from coldopen.limits import (
    DEFAULT_TRAILER_SECONDS,
    MAX_DESCRIPTION_CHARACTERS,
    MAX_SOUNDBITES,
    MAX_TITLE_CHARACTERS,
    MAX_TOP_K,
    MAX_TRAILER_SECONDS,
    MAX_VOCABULARY_CHARACTERS,
    MIN_TRAILER_SECONDS,
)
from coldopen.styles import Style

Vocabulary = Annotated[
    Annotated[str, Field(max_length=MAX_VOCABULARY_CHARACTERS, pattern=r"^[^\x00]*$")] | None,
    Field(description="Names and terms to listen for, spelled as wanted, with commas between."),
]

SoundId = Annotated[str, Field(pattern="^[0-9a-f]{24}$")]


class SoundOptions(BaseModel):
    """The service keeps sounds by id. The command line takes files."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    intro: SoundId | None = Field(default=None, description="One of your sounds, to open with.")
    bed: SoundId | None = Field(default=None, description="One to play under the speech.")
    outro: SoundId | None = Field(default=None, description="One to close with.")


class Options(SoundOptions):
    seconds: float = Field(
        default=DEFAULT_TRAILER_SECONDS,
        ge=MIN_TRAILER_SECONDS,
        le=MAX_TRAILER_SECONDS,
        description="The trailer's length, met within 10%.",
    )
    style: Style = Field(default=Style.TRAILER, description="What the trailer is made of.")
    soundbite: int = Field(
        default=1,
        ge=1,
        le=MAX_SOUNDBITES,
        description="With the style `soundbite`: 1 is the best, and the rest are its `runners_up`.",
    )
    top_k: int | None = Field(
        default=None,
        ge=1,
        le=MAX_TOP_K,
        description="Take the K best sentences, as PodSumm does, whatever their length.",
    )
    language: str | None = Field(
        default=None, description="The spoken language, such as `en`. Detected when left out."
    )
    title: str | None = Field(
        default=None,
        max_length=MAX_TITLE_CHARACTERS,
        description="The episode's title. Its tag when left out.",
    )
    description: str | None = Field(
        default=None,
        max_length=MAX_DESCRIPTION_CHARACTERS,
        description="The episode's notes, as plain text. They help to keep to its subject.",
    )
    vocabulary: Vocabulary = None

    @field_validator("soundbite")
    @classmethod
    def _of_that_style(cls, number: int, known: ValidationInfo) -> int:
        if number > 1 and known.data.get("style") != Style.SOUNDBITE:
            raise ValueError("it needs the style soundbite")
        return number
