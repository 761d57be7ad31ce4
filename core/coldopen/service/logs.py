"""The service's log: one JSON object a line, on stderr."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from pythonjsonlogger.json import JsonFormatter

from coldopen.service.logins import without_login

_episode: ContextVar[str | None] = ContextVar("episode", default=None)


@contextmanager
def about_episode(episode_id: str) -> Iterator[None]:
    """Puts the episode's id on every line logged within, by any library."""
    token = _episode.set(episode_id)
    try:
        yield
    finally:
        _episode.reset(token)


def _name_episode(record: logging.LogRecord) -> bool:
    if episode_id := _episode.get():
        record.episode = episode_id
    # uvicorn attaches a second copy of some messages, with terminal colours.
    vars(record).pop("color_message", None)
    return True


class _Formatter(JsonFormatter):
    def format(self, record: logging.LogRecord) -> str:
        """A library's error may quote a private feed's address."""
        return without_login(super().format(record))


def start_logging() -> None:
    handler = logging.StreamHandler()
    handler.addFilter(_name_episode)
    handler.setFormatter(
        _Formatter(
            ["levelname", "name", "message"],
            rename_fields={"levelname": "level", "name": "logger"},
            timestamp="time",
        )
    )
    logging.basicConfig(level=logging.WARNING, handlers=[handler], force=True)
    logging.captureWarnings(True)
    for package in ("coldopen", "coldopen_app", "coldopen_worker"):
        logging.getLogger(package).setLevel(logging.INFO)


def log_outage(log: logging.Logger, error: Exception) -> None:
    """The user's sentence hides addresses; the operator needs the cause as well."""
    log.warning("%s", error, extra={"cause": str(error.__cause__ or "")})
