"""Child processes for the API's computing, which in a thread would hold the interpreter's lock."""

import ctypes
import gc
import logging
import platform
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import TypeVar

from starlette.exceptions import HTTPException

from coldopen.errors import ColdopenError, UnavailableError
from coldopen.service.disk import outage_behind
from coldopen.service.logs import log_outage
from coldopen.service.processes import SPAWN, become_child

log = logging.getLogger(__name__)

T = TypeVar("T")

NICENESS = 8  # Behind the API's quick answers, and ahead of an engine.
M_MMAP_THRESHOLD = -3  # From malloc.h.
LARGE_BLOCK_BYTES = 2 * 1024**2


@dataclass(frozen=True)
class Children:
    name: str
    idle_seconds: float  # After which one is ended.


def _outcome(call: Callable[[], object]) -> object:
    try:
        return call()
    except Exception as error:
        if outage := outage_behind(error):
            log_outage(log, outage)  # Its cause does not travel with it.
            return outage
        if isinstance(error, ColdopenError | HTTPException):
            return error
        log.exception("A request's work raised an exception")
        return RuntimeError(f"A child process raised {type(error).__name__}.")


def _return_freed_memory() -> None:
    """glibc otherwise learns to keep blocks as large as a trailer's samples, and wastes some."""
    if platform.libc_ver()[0] == "glibc":
        ctypes.CDLL(None).mallopt(M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)


def _serve(pipe: Connection) -> None:
    become_child(NICENESS)
    _return_freed_memory()
    with suppress(EOFError, ConnectionError):
        while True:
            pipe.send(_outcome(lambda: pipe.recv()()))
            # PyAV's filter graphs are cycles, which hold on to a render's samples until collected.
            gc.collect()


class _Child:
    def __init__(self, name: str) -> None:
        self.pipe, theirs = SPAWN.Pipe()
        self.process = SPAWN.Process(target=_serve, args=[theirs], name=name)
        self.process.start()
        theirs.close()
        self.used_at = time.monotonic()


class Subprocesses:
    """They start when needed, and the last one used is used next, since its caches are warm."""

    def __init__(self, kind: Children) -> None:
        self._kind = kind
        self._every: set[_Child] = set()
        self._idle: list[_Child] = []
        self._lock = threading.Lock()

    def run(self, call: Callable[[], T]) -> T:
        """`call` and what it returns are pickled."""
        self.retire()
        with self._lock:
            child = self._idle.pop() if self._idle else _Child(self._kind.name)
            self._every.add(child)
        try:
            child.pipe.send(call)
            outcome: T | Exception = child.pipe.recv()
        except (EOFError, OSError) as error:
            child.process.kill()
            child.process.join()
            raise UnavailableError("The process that worked on this request died.") from error
        finally:
            with self._lock:
                child.used_at = time.monotonic()
                self._idle.append(child)
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def retire(self) -> None:
        """Gives back the memory of those that have long been idle, and forgets the dead."""
        with self._lock:
            for child in [*self._idle]:
                idle_seconds = time.monotonic() - child.used_at
                if idle_seconds > self._kind.idle_seconds or not child.process.is_alive():
                    self._idle.remove(child)
                    self._every.remove(child)
                    child.process.kill()
                    child.process.join()

    def close(self) -> None:
        with self._lock:
            for child in self._every:
                child.process.kill()
