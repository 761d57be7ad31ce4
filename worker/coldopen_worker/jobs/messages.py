"""All that passes between a worker and its child process.

The parent imports this and never the handler, which would load the models' libraries.
"""

from collections.abc import Mapping
from dataclasses import dataclass

from coldopen.errors import ColdopenError
from coldopen.progress import Stage
from coldopen.service.db.rows import Episode, Job


@dataclass(frozen=True)
class JobInput:
    """Asks for a trailer, with all that the database says about it. The answer is `JobOutput`."""

    job: Job
    episode: Episode
    twin: str | None  # An episode with the same audio.
    blocked_phrases: tuple[str, ...]
    neighbours: list[str]  # Finished episodes of the same show.


@dataclass(frozen=True)
class VideoInput:
    """Asks for the job's video. The answer is `VideoOutput`."""

    job: Job
    episode: Episode
    show: str  # Its title, if the episode has one.


@dataclass(frozen=True)
class Ready:
    """The child's first answer, unasked, when its models are loaded."""

    device: str


@dataclass(frozen=True)
class JobOutput:
    description: Mapping[str, object]  # The trailer as JSON, which the parent stores unread.
    timings: dict[str, float]  # Seconds by stage.
    heard: float  # Seconds of the episode that the transcript covers.
    duration: float
    repetitive: list[str]  # Neighbours whose trailers have turned out to hold recurring text.
    title: str | None = None  # From the file's tag, for an episode that has none.


@dataclass(frozen=True)
class VideoOutput:
    description: dict[str, object]


@dataclass(frozen=True)
class Failed:
    error: ColdopenError


@dataclass(frozen=True)
class ProgressUpdate:
    stage: Stage | None = None
    fraction: float = 0


Task = JobInput | VideoInput
Answer = Ready | JobOutput | VideoOutput | Failed


class EngineError(ColdopenError):
    """The engine crashed, hung or raised. The episode may be the cause, or may not."""

    code = "engine_failed"
