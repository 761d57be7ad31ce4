"""What a client may ask of a show, the same on the command line and over HTTP."""

from typing import Annotated

from pydantic import Field, StrictBool

from coldopen.limits import (
    DEFAULT_TRAILER_SECONDS,
    MAX_ADDRESS_CHARACTERS,
    MAX_TRAILER_SECONDS,
    MIN_TRAILER_SECONDS,
)
from coldopen.options import SoundOptions, Vocabulary
from coldopen.styles import Aspect, Picture, Style

Address = Annotated[
    str,
    Field(max_length=MAX_ADDRESS_CHARACTERS, pattern=r"^[hH][tT][tT][pP][sS]?://[^\x00-\x1f]+$"),
]
# As pasted: `fetching.spellings` makes an `Address` of it.
PastedAddress = Annotated[
    str, Field(max_length=MAX_ADDRESS_CHARACTERS, pattern=r"^\s*[^\x00-\x1f]+\s*$")
]
Phrase = Annotated[str, Field(min_length=1, max_length=200, pattern=r"^[^\x00-\x1f]*$")]


class ShowOptions(SoundOptions):
    seconds: float = Field(
        default=DEFAULT_TRAILER_SECONDS, ge=MIN_TRAILER_SECONDS, le=MAX_TRAILER_SECONDS, strict=True
    )
    style: Style = Style.TRAILER
    language: str | None = Field(
        default=None, description="Detected in each episode when left out."
    )
    vocabulary: Vocabulary = None
    blocked_phrases: list[Phrase] = Field(
        default=[], max_length=200, description="A sentence that holds one is in no trailer."
    )
    videos: list[Aspect] = Field(
        default=[], max_length=len(Aspect), description="Each trailer gets a video of each shape."
    )
    picture: Picture = Field(
        default=Picture.SOURCE, description="`source` shows a video episode's own picture."
    )
    webhook_url: Address | None = Field(default=None, description="For all the show's episodes.")
    opted_out: StrictBool = Field(
        default=False, description="Makes no trailers, and takes those made off their addresses."
    )
