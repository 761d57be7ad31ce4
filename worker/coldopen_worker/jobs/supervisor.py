"""The outside of the engine: starting it, listening to it and killing it."""

import secrets
import shutil
import time
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from multiprocessing.process import BaseProcess
from pathlib import Path
from typing import TypeVar

from filelock import FileLock, Timeout

from coldopen.service.processes import SPAWN
from coldopen.settings import Settings
from coldopen_worker.jobs import child
from coldopen_worker.jobs.messages import (
    Answer,
    EngineError,
    Failed,
    ProgressUpdate,
    Ready,
    Task,
)

LISTEN_SECONDS = 0.2

A = TypeVar("A", bound=Answer)

# Called several times a second while the engine works. Raising from it kills the engine.
Watch = Callable[[ProgressUpdate], None]


def _remove_orphans(parent: Path) -> None:
    """Removes the folders, and so the copies of audio, that killed workers left behind."""
    for lock in parent.glob("*.lock"):
        with suppress(Timeout), FileLock(lock, blocking=False):
            shutil.rmtree(lock.with_suffix(""), ignore_errors=True)
            lock.unlink(missing_ok=True)


class Supervisor:
    def __init__(self, settings: Settings) -> None:
        self.device = "starting"
        self._settings = settings
        self._folder = settings.data_dir.absolute() / "scratch" / secrets.token_hex(8)
        self._folder.parent.mkdir(parents=True, exist_ok=True)
        self._in_use = FileLock(self._folder.with_suffix(".lock"), thread_local=False)
        self._in_use.acquire()
        self._child: tuple[BaseProcess, Connection] | None = None

    def start(self, watch: Watch) -> None:
        """Returns when an engine is running with its models loaded."""
        if self._child and self._child[0].is_alive():
            return
        self.kill()
        _remove_orphans(self._folder.parent)
        ours, theirs = SPAWN.Pipe()
        arguments = theirs, self._settings, self._folder
        process = SPAWN.Process(target=child.main, args=arguments, name="engine")
        process.start()
        theirs.close()
        self._child = process, ours
        self.device = self.run(None, Ready, watch).device

    def run(self, task: Task | None, expected: type[A], watch: Watch) -> A:
        try:
            answer = self._converse(task, watch)
        except BaseException:
            self.kill()
            raise
        if isinstance(answer, Failed):
            if isinstance(answer.error, EngineError):
                self.kill()  # Its models, or its GPU, may be in any state.
            raise answer.error
        assert isinstance(answer, expected)
        return answer

    def _converse(self, task: Task | None, watch: Watch) -> Answer:
        assert self._child
        process, pipe = self._child
        step, moved = ProgressUpdate(), time.monotonic()
        limit = self._settings.stall_seconds
        try:
            if task:
                pipe.send(task)
            while True:
                if pipe.poll(LISTEN_SECONDS):
                    message: ProgressUpdate | Answer = pipe.recv()
                    if not isinstance(message, ProgressUpdate):
                        return message
                    step, moved = message, time.monotonic()
                # A first start downloads and converts a model, which takes as long as it takes.
                elif task and time.monotonic() - moved > limit:
                    raise EngineError(f"The engine made no progress for {limit:g} seconds.")
                watch(step)
        except (EOFError, OSError):
            process.join(1)
            raise EngineError(f"The engine crashed with exit status {process.exitcode}.") from None

    def kill(self) -> None:
        if self._child:
            process, pipe = self._child
            self._child = None
            process.kill()
            process.join()
            pipe.close()
        shutil.rmtree(self._folder, ignore_errors=True)
