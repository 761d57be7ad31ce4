"""The inside of the engine: a child process that keeps the models warm between jobs."""

import logging
import shutil
import threading
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

from coldopen.errors import ColdopenError
from coldopen.service.disk import outage_behind
from coldopen.service.logs import about_episode, log_outage
from coldopen.service.processes import become_child, die_with_parent
from coldopen.settings import Settings
from coldopen_worker.jobs.messages import (
    Answer,
    EngineError,
    Failed,
    ProgressUpdate,
    Ready,
    Task,
    VideoInput,
)

log = logging.getLogger(__name__)

NICENESS = 10  # An API on the same machine renders edits, and a person waits for those.


def _explained(error: Exception) -> ColdopenError:
    if outage := outage_behind(error):
        log_outage(log, outage)
        return outage
    if isinstance(error, ColdopenError):
        return error
    log.error("The engine raised an exception", exc_info=error)
    return EngineError(f"The engine failed with an unexpected {type(error).__name__}.")


def main(pipe: Connection, settings: Settings, folder: Path) -> None:
    clean_up = partial(shutil.rmtree, folder, ignore_errors=True)
    become_child(NICENESS, clean_up)

    from coldopen_models.speech.recognizer import Recognizer
    from coldopen_worker.jobs.handler import JobHandler
    from coldopen_worker.pipeline.pipeline import Pipeline

    sending = threading.Lock()

    def send(message: ProgressUpdate | Answer) -> None:
        with sending:
            try:
                pipe.send(message)
            except BrokenPipeError:
                die_with_parent(clean_up)

    handler = JobHandler(
        settings, Pipeline(settings), folder, lambda *step: send(ProgressUpdate(*step))
    )
    try:
        handler.pipeline.warm(handler.progress)
    except ColdopenError as error:
        # Jobs that need the model will wait and say why; those with a transcript can go ahead.
        log_outage(log, error)
    send(Ready(Recognizer(settings).device))
    while True:
        try:
            task: Task = pipe.recv()
        except (EOFError, ConnectionResetError):
            return die_with_parent(clean_up)
        with about_episode(task.episode.id):
            answer: Answer
            try:
                folder.mkdir(parents=True)
                if isinstance(task, VideoInput):
                    answer = handler.make_video(task)
                else:
                    answer = handler.make(task)
            except Exception as error:
                answer = Failed(_explained(error))
            clean_up()
        send(answer)
