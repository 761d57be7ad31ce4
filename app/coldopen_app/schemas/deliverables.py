"""Videos, and a client's sounds."""

from datetime import datetime

from pydantic import BaseModel, Field

from coldopen.service.db.rows import Status
from coldopen.styles import Aspect, Picture
from coldopen_app.schemas.episodes import Id, Reason


class VideoRequest(BaseModel, extra="forbid"):
    aspect: Aspect = Aspect.PORTRAIT
    picture: Picture = Field(
        default=Picture.SOURCE, description="`source` shows a video episode's own picture."
    )


class VideoFile(BaseModel):
    url: str = Field(description="The MP4's path. It needs your key, and answers HEAD and Range.")
    bytes: int
    duration: float
    warnings: list[str]


class VideoView(BaseModel):
    id: Id
    aspect: Aspect
    picture: Picture
    status: Status
    progress: float = Field(description="From 0 to 1.")
    error: Reason | None
    finished_at: datetime | None
    current: bool = Field(description="False once its trailer is edited, corrected or remade.")
    file: VideoFile | None


class VideoList(BaseModel):
    videos: list[VideoView]


class VideosQueued(BaseModel):
    queued: int


class SoundView(BaseModel, from_attributes=True):
    id: Id = Field(description="What a trailer or a show takes as `intro`, `bed` or `outro`.")
    name: str = Field(examples=["Theme"])
    seconds: float = Field(description="Without the silence at its ends.", examples=[3.2])


class SoundList(BaseModel):
    sounds: list[SoundView]
