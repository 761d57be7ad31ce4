"""Gets the later steps going on a thread of its own, while Whisper is still at work."""

import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Self

from coldopen.errors import ColdopenError
from coldopen.progress import Progress, Stage
from coldopen.transcript import Word

Work = Callable[[Sequence[Word], str, Progress], None]


class Lookahead:
    def __init__(self, work: Work, progress: Progress) -> None:
        self._work, self._progress = work, progress
        self._thread: threading.Thread | None = None
        self._awaited = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        """Waits for the work, since a runtime that is still loading at exit aborts the process."""
        self._awaited = True
        if self._thread and kind is not KeyboardInterrupt:
            self._thread.join()

    def heard(self, words: Sequence[Word], language: str) -> None:
        """Takes the words so far, unless it is still busy with fewer."""
        if not (self._thread and self._thread.is_alive()):
            # A daemon, so that Ctrl-C does not wait for a model's download.
            self._thread = threading.Thread(target=self._run, args=[words, language], daemon=True)
            self._thread.start()

    def _run(self, words: Sequence[Word], language: str) -> None:
        with suppress(ColdopenError):  # The step itself will meet it again, and report it.
            self._work(words, language, self._report)

    def _report(self, stage: Stage, fraction: float) -> None:
        if self._awaited:
            self._progress(stage, fraction)
