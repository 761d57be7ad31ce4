"""Following a show: reading its feed at first, and then again and again."""

import logging
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from functools import partial
from typing import Any

from coldopen.errors import BadInputError, ConflictError, DownloadError, UnavailableError
from coldopen.formats.rss_reader import Feed
from coldopen.service import safe_http
from coldopen.service.db import imports, shows
from coldopen.service.db.database import Database, Now
from coldopen.service.db.rows import Show
from coldopen.service.episode_files import open_files
from coldopen.service.fair_threads import FairThreads, Task
from coldopen.service.feeds.fetching import Fetcher, spellings
from coldopen.service.feeds.show_options import ShowOptions
from coldopen.service.parsing import Parse, parse_here
from coldopen.service.sounds import SoundLibrary, ids_in
from coldopen.settings import Settings
from coldopen.text.languages import with_script

log = logging.getLogger(__name__)

POLLS_AT_ONCE = 24
OF_ONE_CLIENT = 8


def checked(choices: ShowOptions, settings: Settings, every: bool = False) -> dict[str, Any]:
    """The choices that were given, or `every` one, as values for the record."""
    values = choices.model_dump(include=set(ShowOptions.model_fields), exclude_unset=not every)
    if choices.webhook_url:
        safe_http.check_address(choices.webhook_url, settings.allow_hosts)
    if choices.language is not None:
        values["language"] = with_script(choices.language) if choices.language else None
    return values


def check_sounds(
    settings: Settings, client: str, show: Show | None, values: dict[str, Any]
) -> None:
    """Those that the show would have with these values must exist, and fit its length."""
    choices = ShowOptions.model_construct(**(asdict(show) if show else {}) | values)
    if (ids := ids_in(choices)) and values.keys() & {*ids, "seconds"}:
        SoundLibrary.of(open_files(settings), client).check(ids, choices.seconds)


@dataclass(frozen=True, slots=True)
class Followed:
    show: Show
    is_new: bool
    added: int
    warnings: tuple[str, ...]


def followed_at(database: Database, client: str, *urls: str) -> Show | None:
    return next(filter(None, (shows.find_by_url(database, client, url) for url in urls)), None)


def follow(
    database: Database,
    settings: Settings,
    client: str,
    url: str,
    choices: ShowOptions,
    paused: bool = False,
    newest: int | None = None,
    restore_deleted: bool = False,
    parse: Parse = parse_here,
) -> Followed:
    """A show that is followed already takes the choices that were given, and keeps the rest."""
    every = checked(choices, settings, every=True) | {"paused": paused}
    reading = Fetcher(settings.allow_hosts, parse).discover(url)
    warnings, url, interval = reading.feed.warnings, spellings(url)[0], settings.poll_seconds
    show = followed_at(database, client, reading.url, url)
    check_sounds(settings, client, show, checked(choices, settings))
    if restore_deleted:
        origins = [shows.address_of(client, each) for each in (url, reading.url)]
        shows.forget_takedowns(database, [show.origin, *origins] if show else origins)
    if not show and (
        new := imports.follow(database, client, url, reading, every, newest, interval)
    ):
        log.info("Show added", extra={"show": new[0].id, "episodes": new[1]})
        return Followed(new[0], True, new[1], warnings)
    if not (show := show or followed_at(database, client, reading.url)):
        raise ConflictError("The show has just been deleted.")
    given = checked(choices, settings) | ({"paused": True} if paused else {})
    if show.address != shows.address_of(client, reading.url):
        given["feed_url"] = reading.url
    show, added = imports.update(database, shows.change(database, show, **given), reading, newest)
    if newest:
        shows.widen(database, show, newest)
    return Followed(show, False, added, warnings)


def poll(database: Database, settings: Settings, show: Show, parse: Parse = parse_here) -> Show:
    """A feed that cannot be read changes nothing but the show's `poll_error`."""

    def is_known(page: Feed) -> bool:
        """After a failure, any page may have been missed."""
        new = imports.unknown(database, show.client, show.feed_url, page)
        return len(new) < len(page.items) and not show.poll_error

    problem, fetcher = None, Fetcher(settings.allow_hosts, parse)
    try:
        if found := fetcher.refresh(show.feed_url, show.conditions, is_known):
            if found.url != show.feed_url:
                if followed_at(database, show.client, found.url):
                    raise BadInputError(
                        "The feed has moved to one that you follow as another show."
                    )
                show = shows.change(database, show, feed_url=found.url)
            show, added = imports.update(database, show, found)
            log.info("Feed read", extra={"show": show.id, "episodes": added})
            return show
    except (BadInputError, DownloadError) as error:
        log.warning("Feed not read: %s", error, extra={"show": show.id})
        problem = str(error)
    return shows.change(database, show, polled_at=Now(), poll_error=problem)


class Poller:
    """Each reading has a thread of its own, so that a slow host delays no other show."""

    def __init__(
        self,
        database: Database,
        settings: Settings,
        parser_of: Callable[[str], Parse] = lambda client: parse_here,
    ) -> None:
        self._database, self._settings, self._parser_of = database, settings, parser_of
        self._threads = FairThreads(POLLS_AT_ONCE, OF_ONE_CLIENT)
        self._reading: set[str] = set()

    def poll_due(self) -> None:
        self._threads.fill(shows.due_clients(self._database), self._take)

    def _take(self, client: str) -> Task | None:
        interval = self._settings.poll_seconds
        if not (show := shows.take_due(self._database, client, interval, but=[*self._reading])):
            return None
        self._reading.add(show.id)
        return partial(self._poll, show)

    def _poll(self, show: Show) -> None:
        try:
            # With the database away the show falls due again, and a deleted one needs nothing.
            with suppress(UnavailableError, ConflictError):
                poll(self._database, self._settings, show, self._parser_of(show.client))
        finally:
            self._reading.remove(show.id)
