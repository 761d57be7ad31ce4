"""Parses big feeds and transcripts in child processes, one at a time for each client.

In a thread, one would hold the interpreter's lock for seconds, and leave the API some hundred
megabytes larger.
"""

import threading
from collections import defaultdict
from collections.abc import Callable
from typing import TypeVar

from coldopen.service.parsing import Parse
from coldopen_app.subprocesses import Subprocesses

T = TypeVar("T")

AT_ONCE = 2
SMALL_BYTES = 256 * 1024  # These take less time than a child takes to start.


class Parsers:
    def __init__(self, subprocesses: Subprocesses) -> None:
        self._subprocesses = subprocesses
        self._slots = threading.Semaphore(AT_ONCE)
        self._turns: dict[str, threading.Lock] = defaultdict(threading.Lock)

    def of(self, client: str) -> Parse:
        def parse(size: int, call: Callable[[], T]) -> T:
            if size <= SMALL_BYTES:
                return call()
            with self._turns[client], self._slots:
                return self._subprocesses.run(call)

        return parse
