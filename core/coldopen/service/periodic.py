"""Background chores that outlast any failure."""

import logging
import threading
from collections.abc import Callable

from coldopen.errors import UnavailableError
from coldopen.service.logs import log_outage

log = logging.getLogger(__name__)

OUTAGE_PAUSE_SECONDS = 2


class Periodic(threading.Thread):
    """Calls `chore` every `seconds`, and at once when woken."""

    def __init__(self, chore: Callable[[], object], seconds: float) -> None:
        super().__init__(daemon=True)
        self._chore = chore
        self._seconds = seconds
        self._woken = threading.Event()
        self._ended = threading.Event()

    def run(self) -> None:
        while not self._ended.is_set():
            self._woken.clear()
            try:
                self._chore()
            except UnavailableError as error:
                log_outage(log, error)
                self._ended.wait(OUTAGE_PAUSE_SECONDS)
            except Exception:
                log.exception("A background chore failed")
                self._ended.wait(OUTAGE_PAUSE_SECONDS)
            if not self._ended.is_set():
                self._woken.wait(self._seconds)

    def wake(self) -> None:
        self._woken.set()

    def end(self) -> None:
        self._ended.set()
        self._woken.set()
