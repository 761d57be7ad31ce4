"""Episodes and their trailers."""

from datetime import datetime
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, StrictBool, StringConstraints

from coldopen.audio.show_sound import Part
from coldopen.limits import MAX_TITLE_CHARACTERS
from coldopen.options import Options
from coldopen.progress import Stage
from coldopen.service.db.rows import Priority, Status
from coldopen.service.feeds.show_options import Address
from coldopen.service.logins import WithoutLogin

ONE_LINE = r"^[^\x00-\x1f]*$"
EXAMPLE_ID = "065d0e5c1b2a40c1f7e39a52"

Id = Annotated[str, Field(examples=[EXAMPLE_ID])]
Label = Annotated[str, Field(min_length=1, max_length=255, pattern=ONE_LINE)]
Cursor = Annotated[str, Field(pattern="^[0-9a-f]{24}$")]
Cause = Annotated[str, Field(pattern="^[a-z_]{1,40}$")]
Title = Annotated[
    str,
    StringConstraints(
        strip_whitespace=True, min_length=1, max_length=MAX_TITLE_CHARACTERS, pattern=ONE_LINE
    ),
]
Words = Annotated[str, Field(max_length=255, pattern=ONE_LINE)]


class TrailerRequest(Options):
    model_config = ConfigDict(
        json_schema_extra={"examples": [{"seconds": 30, "style": "soundbite"}]}
    )

    priority: Priority = Field(
        default=Priority.NORMAL, description="Send a back catalogue as `backlog`."
    )

    def options(self) -> Options:
        return Options(**self.model_dump(include=set(Options.model_fields)))


class Submission(TrailerRequest):
    model_config = ConfigDict(json_schema_extra=None)

    external_id: Label | None = Field(
        default=None, description="Your own id for the episode, unique among your episodes."
    )
    webhook_url: Address | None = Field(
        default=None, description="Gets a signed POST when any of the episode's trailers ends."
    )


class UrlSubmission(Submission):
    url: Address | None = Field(default=None, description="The audio's address.")


class Accepted(BaseModel):
    id: Id
    status: Status = Status.QUEUED


class Reason(BaseModel):
    code: str = Field(examples=["no_speech"])
    detail: str = Field(examples=["No speech found in this file."])


class TrailerLink(BaseModel):
    url: str = Field(
        description="The MP3's address. It never changes, cannot be guessed and needs no key.",
        examples=["https://trailers.example.com/t/8c1d5a0e6f2b4c7d9e3a1b5c7d9f0a2b.mp3"],
    )


class ClipView(BaseModel):
    model_config = ConfigDict(extra="allow")

    start: float = Field(description="Seconds into the episode.", examples=[312.4])
    end: float = Field(examples=[331.9])
    text: str = Field(examples=["The light had been dark for eleven years."])


class TrailerView(TrailerLink):
    """Also holds whatever else `coldopen trailer --json` prints."""

    model_config = ConfigDict(extra="allow")

    embed_url: str = Field(description="A page for an iframe, which follows edits and remakes.")
    bytes: int = Field(examples=[948_000])
    captions: dict[Literal["json", "vtt", "srt"], str] = Field(description="Public addresses.")
    duration: float = Field(examples=[59.2])
    language: str = Field(examples=["en"])
    clips: list[ClipView]
    strong_language: list[str] = Field(default=[], description="The swear words that it holds.")
    sounds: dict[Part, str] = Field(default={}, description="The ids of those mixed in.")
    warnings: list[str]
    timings: dict[str, Any]


Withdrawn = Annotated[
    bool, Field(description="The trailer holds a blocked phrase: it is not public.")
]


class JobView(BaseModel):
    id: Id
    withdrawn: Withdrawn
    status: Status
    stage: Stage | None = Field(description="What is being done, while it runs.")
    progress: float = Field(description="How much of that stage is done, from 0 to 1.")
    attempts: int = Field(description="How often a worker has started on it.")
    error: Reason | None = Field(description="Why it failed.")
    delay: Reason | None = Field(description="Why it is queued again, such as an outage.")
    options: Options
    priority: Priority
    finished_at: datetime | None
    trailer: TrailerView | None = Field(description="The edit, if there is one.")
    automatic: TrailerView | None = Field(description="The trailer that an edit stands in for.")
    role: Literal["main", "added", "other"] = Field(
        description="`other` is a remake that is not done, or a trailer that one has replaced."
    )
    edited: bool


class JobList(BaseModel):
    trailers: list[JobView]


class _EpisodeFacts(BaseModel):
    id: Id
    external_id: str | None = Field(examples=["ep-142"])
    title: str | None = Field(examples=["The last lighthouse keeper"])
    filename: str | None
    created_at: datetime
    published_at: datetime | None = Field(description="As its feed states.")
    duration: float | None = Field(description="Seconds; its feed's word for it until it is done.")
    show_id: str | None
    show_title: str | None
    guid: WithoutLogin | None = Field(description="Its GUID in the show's feed.")
    needs_review: bool = Field(description="`trailer.review` tells why.")
    edited: bool


class EpisodeView(_EpisodeFacts, JobView):
    """An episode, with the state of the trailer that was asked for with it."""

    url: WithoutLogin | None = Field(description="The audio's address, if it has one.")
    remaking: bool = Field(description="A new automatic trailer is on its way.")
    remake_error: Reason | None = Field(description="Why the latest remake failed.")
    source_kept: bool = Field(description="Edits, remakes and more trailers need its audio.")


class EpisodeSummary(_EpisodeFacts):
    status: Status
    stage: Stage | None
    progress: float
    error: Reason | None
    trailer: TrailerLink | None
    withdrawn: Withdrawn


class Position(BaseModel):
    total: int = Field(description="How many match the filters.")
    before: int = Field(description="How many of them come before this page.")
    previous_cursor: str | None = Field(description="`null` where the page before is the first.")


class EpisodePage(BaseModel):
    episodes: list[EpisodeSummary]
    next_cursor: str | None = Field(description="Pass as `cursor` for the next page, if any.")
    position: Position | None = Field(default=None, description="Only with `counted=true`.")


class EarlierAddress(TrailerLink):
    token: str


class EarlierAddresses(BaseModel):
    addresses: list[EarlierAddress]


class WebhookSecret(BaseModel):
    secret: str = Field(description="What your Standard Webhooks library verifies with.")


class EpisodeChanges(BaseModel, extra="forbid"):
    needs_review: StrictBool | None = None
    title: Title | None = Field(default=None, description="Its feed no longer changes it then.")


class RetryChanges(BaseModel, extra="forbid"):
    """What to do differently, for an episode that has no trailer."""

    language: str | None = Field(default=None, description="With `null`, it is detected.")
    url: Address | None = Field(default=None, description="In place of one that gave no audio.")
    without_transcript: StrictBool = Field(
        default=False, description="Transcribe, and forget the transcript that was sent."
    )
    any_length: StrictBool = Field(
        default=False, description="Take a download that is far shorter than its feed states."
    )


class Failures(BaseModel, extra="forbid"):
    cause: Cause | None = Field(default=None, examples=["download_failed"])
    show_id: Cursor | None = None


class Retried(BaseModel):
    retried: int = Field(examples=[12])
