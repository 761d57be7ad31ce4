"""From an address, as a person gives it, to the whole feed."""

import re
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import TypeVar
from urllib.parse import quote

from coldopen.errors import BadInputError, DownloadError, TooLargeError
from coldopen.formats.feed_links import linked_feeds
from coldopen.formats.rss_reader import (
    Feed,
    Item,
    NotAFeedError,
    check_size,
    distinct,
    in_order,
    read_feed,
)
from coldopen.limits import MAX_FEED_BYTES, amount
from coldopen.service import safe_http
from coldopen.service.db.imports import FeedSnapshot
from coldopen.service.db.shows import address_of
from coldopen.service.logins import with_login, without_login
from coldopen.service.parsing import Parse, parse_here

T = TypeVar("T")

MAX_MOVES = 5
MAX_LINKED_FEEDS = 5
MAX_PAGES = 500
WHOLE_FEED_SECONDS = 180  # No further request starts after this.

_APP_SCHEME = re.compile(r"^(?:feed|pcast|itpc|podcasts?):(?://|(?=https?:))|^//", re.IGNORECASE)
_HOST = re.compile(r"(?P<login>[^/?#]*@)?[^/?#]*?(?::(?P<port>\d+))?(?:[/?#]|$)")


def spellings(given: str) -> list[str]:
    """The http or https addresses that what was pasted may mean, the likeliest first."""
    address = _APP_SCHEME.sub("", given.strip(" \t\r\n\xa0\u200b\ufeff<>\"'“”"))
    address = re.sub(r"\s", lambda space: quote(space[0]), address)
    if re.match(r"[\w+.-]*://", address) or not (host := _HOST.match(address)):
        return [address]
    if host["port"] and not host["port"].endswith("443"):
        return [f"http://{address}"]
    # Blocking TLS must not be enough to be sent a password in the clear.
    return [f"https://{address}", *([] if host["login"] else [f"http://{address}"])]


def _same(one: str, other: str) -> bool:
    return address_of("", without_login(one)) == address_of("", without_login(other))


def _with_login(item: Item, source: str) -> Item:
    return replace(
        item,
        url=with_login(item.url, source),
        artwork_url=item.artwork_url and with_login(item.artwork_url, source),
        transcript_url=item.transcript_url and with_login(item.transcript_url, source),
    )


def _warned(found: FeedSnapshot, warning: str) -> FeedSnapshot:
    warnings = (*found.feed.warnings, without_login(warning))
    return replace(found, feed=replace(found.feed, warnings=warnings))


class Fetcher:
    """Reads one feed. Its pages share one allowance of bytes, and all its requests one of time."""

    def __init__(self, allow_hosts: str, parse: Parse = parse_here) -> None:
        self._allow_hosts, self._parse = allow_hosts, parse
        self._bytes_left = MAX_FEED_BYTES
        self._deadline = time.monotonic() + WHOLE_FEED_SECONDS

    def document(self, given: str) -> tuple[str, safe_http.Fetched]:
        """The spelling that answered, and its answer."""
        *likelier, last = spellings(given)
        for url in likelier:
            with suppress(BadInputError, DownloadError):
                return url, self._get(url)
        return last, self._get(last)

    def discover(self, given: str) -> FeedSnapshot:
        """`given` may also be a page that links its feed."""
        url, document = self.document(given)
        try:
            found = self._snapshot(url, document)
        except NotAFeedError:
            if not (linked := self._linked(url, document)):
                raise
            found = linked
        return self._paged(self._moved(found), lambda page: False)

    def refresh(
        self, url: str, conditions: dict[str, str], is_known: Callable[[Feed], bool]
    ) -> FeedSnapshot | None:
        """None if nothing has changed. Pages are read until `is_known` says so of one."""
        document = self._get(url, conditions)
        if document.data is None:
            return None
        return self._paged(self._moved(self._snapshot(url, document)), is_known)

    def _get(self, url: str, conditions: dict[str, str] | None = None) -> safe_http.Fetched:
        if time.monotonic() > self._deadline:
            raise DownloadError(f"The feed took more than {WHOLE_FEED_SECONDS} seconds.")
        safe_http.check_address(url, self._allow_hosts)
        try:
            document = safe_http.read(url, self._allow_hosts, self._bytes_left, conditions)
        except TooLargeError:
            raise TooLargeError(f"The feed is larger than {amount(MAX_FEED_BYTES)}.") from None
        self._bytes_left -= len(document.data or b"")
        return document

    def _read(self, reader: Callable[[bytes, str], T], document: safe_http.Fetched) -> T:
        data = document.data or b""
        return self._parse(len(data), partial(reader, data, document.address))

    def _snapshot(self, url: str, document: safe_http.Fetched | None = None) -> FeedSnapshot:
        document = document or self._get(url)
        feed = self._read(read_feed, document)
        feed = replace(
            feed,
            items=tuple(_with_login(item, url) for item in feed.items),
            artwork_url=feed.artwork_url and with_login(feed.artwork_url, url),
        )
        return FeedSnapshot(url, feed, document.conditions)

    def _linked(self, url: str, page: safe_http.Fetched) -> FeedSnapshot | None:
        """Sites also link the feeds of their blog and its comments, which have no audio."""
        links = self._read(linked_feeds, page)[:MAX_LINKED_FEEDS]
        faults = []
        for link in links:
            self._bytes_left = MAX_FEED_BYTES
            try:
                if (found := self._snapshot(with_login(link, url))).feed.items:
                    return _warned(found, f"This is a web page, so its feed was read: {link}")
                faults.append(f"{link} has no episodes.")
            except (BadInputError, DownloadError) as error:
                faults.append(f"{link}: {error}")
        if faults:
            raise BadInputError(without_login(f"This is a web page. Its feed {' '.join(faults)}"))
        return None

    def _moved(self, first: FeedSnapshot) -> FeedSnapshot:
        """Many feeds name their own address as the new one, and some name each other's."""
        found, seen = first, [first.url]
        while (target := found.feed.moved_to) and not _same(target, found.url):
            if len(seen) > MAX_MOVES or any(_same(target, earlier) for earlier in seen):
                return _warned(first, "The feed's new addresses lead nowhere, so it stays here.")
            seen.append(url := with_login(target, found.url))
            self._bytes_left = MAX_FEED_BYTES
            try:
                if without_login(url) == url and without_login(found.url) != found.url:
                    raise BadInputError("The login is not sent to another host.")
                if not (moved := self._snapshot(url)).feed.items and found.feed.items:
                    raise BadInputError("It has no episodes.")
            except (BadInputError, DownloadError) as error:
                problem = f"The feed says that it has moved to {target}, which is not used. {error}"
                return _unfinished(found, problem)
            found = moved
        return found if found is first else _warned(found, f"The feed has moved to {found.url}")

    def _paged(self, found: FeedSnapshot, is_known: Callable[[Feed], bool]) -> FeedSnapshot:
        page, seen = found.feed, {found.url}
        items, warnings, problem = list(page.items), list(page.warnings), None
        while page.next_page and not is_known(page):
            if (url := with_login(page.next_page, found.url)) in seen:
                break
            seen.add(url)
            try:
                if len(seen) > MAX_PAGES:
                    raise TooLargeError(f"The limit is {MAX_PAGES} pages.")
                page = self._snapshot(url).feed
                check_size(len(items) + len(page.items))
            except (BadInputError, DownloadError) as error:
                problem = (
                    f"Page {len(seen)} of the feed, and any later ones, were not read. {error}"
                )
                break
            items += page.items
            warnings += [f"Page {len(seen)}: {warning}" for warning in page.warnings]
        feed = replace(found.feed, items=in_order(distinct(items)), warnings=tuple(warnings))
        found = replace(found, feed=feed)
        return _unfinished(found, problem) if problem else found


def _unfinished(found: FeedSnapshot, problem: str) -> FeedSnapshot:
    """With no conditions, the next poll reads it again even if this page is unchanged."""
    return replace(_warned(found, problem), conditions={}, problem=without_login(problem))
