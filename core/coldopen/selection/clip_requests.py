"""How a person asks for clips, the same over HTTP and in a file for the command line."""

from typing import Annotated, Any, Self

from pydantic import BaseModel, Discriminator, Field, Tag, model_validator

from coldopen.limits import MAX_EPISODE_SECONDS

Number = Annotated[int, Field(ge=0, strict=True)]
Seconds = Annotated[float, Field(ge=0, le=MAX_EPISODE_SECONDS + 60, strict=True)]


class ClipRequest(BaseModel, frozen=True):
    """Other fields are ignored, so that a clip can be sent back as it was received."""

    start: Seconds | None = Field(
        default=None,
        description="Where to cut. At a word's own time, the cut is found just outside that word.",
    )
    end: Seconds | None = None
    words: tuple[Number, Number] | None = Field(
        default=None, description="A half-open range of the episode's words. Times may be left out."
    )
    joined: bool = Field(
        default=False,
        strict=True,
        description="Follow the clip before with no pause, as after a struck word.",
    )

    @model_validator(mode="after")
    def _is_a_stretch(self) -> Self:
        if self.start is None or self.end is None:
            if self.words is None:
                raise ValueError("A clip needs `start` and `end`, or `words`")
        elif self.start >= self.end:
            raise ValueError("A clip's `start` must come before its `end`")
        return self


def _kind(value: Any) -> str:
    return "sentences" if isinstance(value, list | tuple) else "clip"


# A half-open range of sentences, or a clip. The tags keep one kind's errors out of the other's.
Wanted = Annotated[
    Annotated[tuple[Number, Number], Tag("sentences")] | Annotated[ClipRequest, Tag("clip")],
    Discriminator(_kind),
]
