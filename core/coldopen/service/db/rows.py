"""What the record holds, as values."""

import hashlib
import secrets
import time
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, ClassVar, Self, TypeAlias

from coldopen.options import Options
from coldopen.progress import Stage
from coldopen.styles import Aspect, Picture, Style


class Status(StrEnum):
    QUEUED = "queued"
    RUNNING = "running"
    DONE = "done"
    FAILED = "failed"
    CANCELLED = "cancelled"


UNFINISHED = (Status.QUEUED, Status.RUNNING)
ABANDONED = (Status.FAILED, Status.CANCELLED)
# The codes with which a job can fail.
FAILURE_CAUSES = (
    *("bad_input", "no_speech", "too_large", "wrong_transcript", "wrong_language"),
    *("download_refused", "download_failed", "source_gone", "engine_failed", "worker_lost"),
    "error",
)
PASSING_CAUSES = ("download_failed", "engine_failed", "worker_lost")  # A later try may succeed.


class Priority(StrEnum):
    """Most urgent first."""

    HIGH = "high"
    NORMAL = "normal"
    BACKLOG = "backlog"

    @property
    def rank(self) -> int:
        return list(Priority).index(self)


def new_id() -> str:
    """Ids sort by time, so they order the queue and serve as cursors."""
    return f"{time.time_ns() // 1000:014x}{secrets.token_hex(5)}"


def new_token() -> str:
    """The secret in a public address."""
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class Show:
    id: str
    client: str
    created_at: float
    feed_url: str
    address: str  # Equal for all spellings of one client's feed address.
    origin: str  # The first `address`, which stays when the feed moves.
    token: str  # The secret in the preview feed's address.
    # From the feed
    title: str
    search: str
    feed_language: str | None
    artwork_url: str | None
    link: str | None
    author: str | None
    category: str | None
    explicit: bool
    # From the client
    seconds: float
    style: Style
    language: str | None
    vocabulary: str | None
    blocked_phrases: tuple[str, ...]
    webhook_url: str | None
    opted_out: bool
    paused: bool
    intro: str | None
    bed: str | None
    outro: str | None
    videos: tuple[Aspect, ...]
    picture: Picture
    # Polling
    conditions: dict[str, str]  # The headers that make the next request conditional.
    polled_at: float | None
    poll_error: str | None
    poll_due_at: float

    def options(self, episode: "Episode") -> Options:
        return Options(
            seconds=self.seconds,
            style=self.style,
            language=self.language,  # Never the feed's, which is often only that of its site.
            title=episode.title,
            description=episode.description,
            vocabulary=self.vocabulary,
            intro=self.intro,
            bed=self.bed,
            outro=self.outro,
        )


@dataclass(frozen=True, slots=True)
class Episode:
    id: str
    client: str
    created_at: float
    external_id: str | None = None
    title: str | None = None
    description: str | None = None
    language: str | None = None
    filename: str | None = None
    url: str | None = None
    webhook_url: str | None = None
    has_transcript: bool = False  # The client gave one.
    digest: str | None = None  # The audio's SHA-256, once it is stored.
    source_used_at: float | None = None  # None while no audio is stored.
    idempotency_key: str | None = None
    fingerprint: str | None = None  # Of the request that carried that key.
    show_id: str | None = None
    guid: str | None = None
    feed_key: str | None = None  # A hash of the GUID, which may be too long to index.
    published_at: float | None = None
    artwork_url: str | None = None
    transcript_url: str | None = None
    duration: float | None = None  # As the feed states it, until it is measured.
    size: int | None = None  # As the feed states it.
    explicit: bool | None = None  # None leaves it to the show.
    any_length: bool = False  # Its download need not be as long as the feed states.
    search: str = ""
    needs_review: bool = False
    edit_id: str | None = None  # The edit that is published in place of the main job's trailer.
    earlier_edits: list[str | None] | None = None  # What `edit_id` was before, the latest last.
    retitled: bool = False  # A person has corrected `title`.

    @property
    def source_gone(self) -> bool:
        return self.digest is not None and self.source_used_at is None

    @property
    def audio_key(self) -> str:
        """Equal for episodes that can share one transcription.

        Clients share nothing: a quick answer would tell one what another has uploaded.
        """
        if self.digest is None or self.has_transcript:
            return self.id
        return hashlib.sha256(f"{self.digest} {self.language} {self.client}".encode()).hexdigest()


@dataclass(frozen=True, slots=True)
class VideoOrder:
    trailer_id: str | None  # Of an added trailer.
    aspect: Aspect
    picture: Picture
    # The job or edit that it shows, and the corrections that this had then.
    rendition_id: str
    attempt: int
    revision: str | None

    @classmethod
    def of(
        cls, made: "Rendition", trailer_id: str | None, aspect: Aspect, picture: Picture
    ) -> Self:
        revision = (made.result or {}).get("revision")
        return cls(trailer_id, aspect, picture, made.id, made.attempt, revision)

    @property
    def kind(self) -> tuple[object, ...]:
        """An episode has one video of each."""
        return self.trailer_id, self.aspect, self.picture

    def shows(self, made: "Rendition") -> bool:
        return self == self.of(made, self.trailer_id, self.aspect, self.picture)


@dataclass(frozen=True, slots=True)
class Job:
    """The making of one trailer, or of one video."""

    id: str
    episode_id: str
    client: str
    main: bool  # The episode's status and trailer are this job's.
    remake: bool  # It becomes the main job when it is done.
    show_id: str | None
    options: Options
    priority: Priority
    turn: int  # Its round of the backlog, in each of which every show has one job.
    held: bool  # By its show: from starting if it is queued, for resuming if it is cancelled.
    audio_key: str
    token: str  # The secret in the trailer's public address.
    status: Status
    stage: Stage | None
    progress: float
    attempt: int  # Counts claims. A worker may write only while its number is the current one.
    strikes: int  # Crashes.
    downloaded: bool  # The episode's audio is stored, so it is for an engine to take.
    failed_downloads: int
    download_seconds: float | None
    superseded: bool  # A remake, of an episode that has a later one.
    blocked: bool  # Its trailer holds a phrase that its show blocks, and is not public.
    withdrawn: bool  # Its owner has ended its address.
    losses: int  # Workers that went silent.
    error_code: str | None  # While the job is queued, this and `error` tell why it waits.
    error: str | None
    result: dict[str, Any] | None
    due_at: float  # Queued: not before this. Running: the lease ends then.
    queued_at: float
    finished_at: float | None
    # An added trailer's edits, as the episode has those of its main one.
    edit_id: str | None = None
    earlier_edits: list[str | None] | None = None
    video: VideoOrder | None = None


def is_added(job: Job, first_job_id: str) -> bool:
    """The episode's first job is no longer the main one once it has been remade."""
    return not (job.main or job.remake or job.id == first_job_id)


@dataclass(frozen=True, slots=True)
class Edit:
    """A trailer of the clips that a person chose."""

    id: str
    episode_id: str
    token: str
    result: dict[str, Any]
    job_id: str | None = None  # Of the added trailer that it is an edit of.
    blocked: bool = False
    withdrawn: bool = False
    attempt: ClassVar[int] = 0


# Either has an address and a folder of its own, and its sound never changes.
Rendition: TypeAlias = Job | Edit
