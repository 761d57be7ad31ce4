"""Following a show: reading its feed at first, and then again and again."""

import logging
import threading
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from coldopen.errors import BadInputError, ConflictError, DownloadError, UnavailableError
from coldopen.formats.rss_reader import read_feed
from coldopen.limits import MAX_FEED_BYTES
from coldopen.service import safe_http
from coldopen.service.db import imports, shows
from coldopen.service.db.database import Database, Now
from coldopen.service.db.imports import FeedSnapshot
from coldopen.service.db.rows import Show
from coldopen.service.feeds.show_options import ShowOptions
from coldopen.settings import Settings
from coldopen.text.languages import normalise

log = logging.getLogger(__name__)

POLLS_AT_ONCE = 8


def checked(choices: ShowOptions, settings: Settings, every: bool = False) -> dict[str, Any]:
    """The choices that were given, or `every` one, as values for the record."""
    values = choices.model_dump(include=set(ShowOptions.model_fields), exclude_unset=not every)
    if choices.webhook_url:
        safe_http.check_address(choices.webhook_url, settings.allow_hosts)
    if choices.language is not None:
        values["language"] = normalise(choices.language) if choices.language else None
    return values


def _reading(document: safe_http.Fetched) -> FeedSnapshot:
    return FeedSnapshot(read_feed(document.data or b"", document.address), document.conditions)


def read(url: str, settings: Settings) -> FeedSnapshot:
    safe_http.check_address(url, settings.allow_hosts)
    return _reading(safe_http.read(url, settings.allow_hosts, MAX_FEED_BYTES))


@dataclass(frozen=True, slots=True)
class Followed:
    show: Show
    is_new: bool
    added: int
    warnings: tuple[str, ...]


def follow(
    database: Database,
    settings: Settings,
    client: str,
    url: str,
    choices: ShowOptions,
    paused: bool = False,
    newest: int | None = None,
) -> Followed:
    """A show that is followed already takes the choices that were given, and keeps the rest."""
    every = checked(choices, settings, every=True) | {"paused": paused}
    reading = read(url, settings)
    warnings = reading.feed.warnings
    if new := imports.follow(database, client, url, reading, every, newest, settings.poll_seconds):
        log.info("Show added", extra={"show": new[0].id, "episodes": new[1]})
        return Followed(new[0], True, new[1], warnings)
    if not (show := shows.find_by_url(database, client, url)):
        raise ConflictError("The show has just been deleted.")
    given = checked(choices, settings) | ({"paused": True} if paused else {})
    show, added = imports.update(database, shows.change(database, show, **given), reading)
    if newest:
        shows.widen(database, show, newest)
    return Followed(show, False, added, warnings)


def poll(database: Database, settings: Settings, show: Show) -> Show:
    """A feed that cannot be read changes nothing but the show's `poll_error`."""
    problem = None
    try:
        found = safe_http.read(show.feed_url, settings.allow_hosts, MAX_FEED_BYTES, show.conditions)
        if found.data is not None:
            show, added = imports.update(database, show, _reading(found))
            log.info("Feed read", extra={"show": show.id, "episodes": added})
            return show
    except (BadInputError, DownloadError) as error:
        log.warning("Feed not read: %s", error, extra={"show": show.id})
        problem = str(error)
    return shows.change(database, show, polled_at=Now(), poll_error=problem)


class Poller:
    """Each reading has a thread of its own, so that a slow host delays no other show."""

    def __init__(self, database: Database, settings: Settings) -> None:
        self._database, self._settings = database, settings
        self._threads: list[threading.Thread] = []

    def poll_due(self) -> None:
        self._threads = [thread for thread in self._threads if thread.is_alive()]
        room = POLLS_AT_ONCE - len(self._threads)
        for show in shows.take_due(self._database, room, self._settings.poll_seconds):
            self._threads.append(threading.Thread(target=self._poll, args=[show], daemon=True))
            self._threads[-1].start()

    def _poll(self, show: Show) -> None:
        # With the database away the show falls due again, and a deleted one needs nothing.
        with suppress(UnavailableError, ConflictError):
            poll(self._database, self._settings, show)
