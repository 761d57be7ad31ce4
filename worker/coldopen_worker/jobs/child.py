"""The inside of the engine: a child process that keeps the models warm between jobs."""

import errno
import logging
import multiprocessing
import os
import shutil
import signal
import threading
from dataclasses import dataclass
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

from coldopen.errors import ColdopenError, UnavailableError
from coldopen.progress import Stage
from coldopen.service.db.rows import Episode, Job
from coldopen.service.logs import about_episode, log_outage, start_logging
from coldopen.settings import Settings

log = logging.getLogger(__name__)

NICENESS = 5  # An API on the same machine renders edits, and a person waits for those.
NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


@dataclass(frozen=True)
class Task:
    episode_id: str
    method: str  # Of `Workbench`, which the parent must not import: it would load the libraries.
    arguments: tuple[Any, ...]


@dataclass(frozen=True)
class JobInput:
    """A job, with all that the record has to say about it."""

    job: Job
    episode: Episode
    twin: str | None  # An episode with the same audio.
    blocked_phrases: tuple[str, ...]
    neighbours: list[str]  # Finished episodes of the same show.


@dataclass(frozen=True)
class JobOutput:
    result: dict[str, Any]
    heard: float  # Seconds of the episode that the transcript covers.
    duration: float
    repetitive: list[str]  # Neighbours whose trailers have turned out to hold recurring text.


@dataclass(frozen=True)
class ProgressUpdate:
    stage: Stage | None = None
    fraction: float = 0


@dataclass(frozen=True)
class Answer:
    value: Any = None
    error: ColdopenError | None = None


class EngineError(ColdopenError):
    """The engine crashed, hung or raised. The episode may be the cause, or may not."""

    code = "engine_failed"


def _explained(error: Exception) -> ColdopenError:
    cause: BaseException | None = error
    while cause:
        # Whatever it was wrapped in, a full disk is not the episode's fault.
        if isinstance(cause, UnavailableError):
            log_outage(log, cause)
            return UnavailableError(str(cause))
        if isinstance(cause, OSError) and cause.errno in NO_ROOM:
            return UnavailableError("The worker's disk is full.")
        cause = cause.__cause__ or cause.__context__
    if isinstance(error, ColdopenError):
        return error
    log.error("The engine raised an exception", exc_info=error)
    return EngineError(f"The engine failed with an unexpected {type(error).__name__}.")


def _die_with_parent(folder: Path) -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        shutil.rmtree(folder, ignore_errors=True)
        os._exit(1)


def main(pipe: Connection, settings: Settings, folder: Path) -> None:
    # Terminals and service managers signal the whole group, but the parent decides how to stop.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)
    if os.name == "posix":
        os.nice(NICENESS)
    threading.Thread(target=_die_with_parent, args=[folder], daemon=True).start()
    start_logging()

    from coldopen_models.speech.recognizer import Recognizer
    from coldopen_worker.jobs.handler import JobHandler
    from coldopen_worker.pipeline.pipeline import Pipeline

    sending = threading.Lock()

    def send(message: ProgressUpdate | Answer) -> None:
        with sending:
            try:
                pipe.send(message)
            except BrokenPipeError:
                _die_with_parent(folder)

    bench = JobHandler(
        settings, Pipeline(settings), folder, lambda *step: send(ProgressUpdate(*step))
    )
    try:
        bench.pipeline.warm(bench.progress)
    except ColdopenError as error:
        # Jobs that need the model will wait and say why; those with a transcript can go ahead.
        log_outage(log, error)
    send(Answer(Recognizer(settings).device))
    while True:
        try:
            task: Task = pipe.recv()
        except (EOFError, ConnectionResetError):
            return _die_with_parent(folder)
        with about_episode(task.episode_id):
            try:
                folder.mkdir(parents=True)
                answer = Answer(getattr(bench, task.method)(*task.arguments))
            except Exception as error:
                answer = Answer(error=_explained(error))
            shutil.rmtree(folder, ignore_errors=True)
        send(answer)
