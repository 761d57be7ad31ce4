"""Following all the feeds of an OPML list."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any

from coldopen.errors import BadInputError, ConflictError, DownloadError
from coldopen.formats.feed_links import read_opml
from coldopen.service.feeds.fetching import Fetcher
from coldopen.service.logins import with_login, without_login
from coldopen.service.parsing import Parse, parse_here


def feeds_in(opml: bytes, parse: Parse) -> list[str]:
    return parse(len(opml), partial(read_opml, opml))


def feeds_listed_at(address: str, allow_hosts: str, parse: Parse = parse_here) -> list[str]:
    url, document = Fetcher(allow_hosts).document(address)
    return [with_login(feed, url) for feed in feeds_in(document.data or b"", parse)]


def for_each(
    urls: Iterable[str], take: Callable[[str], dict[str, Any]]
) -> Iterator[dict[str, Any]]:
    """Old lists name dead feeds, so one that fails gives its `error` and stops no other."""
    for url in urls:
        try:
            outcome = take(url)
        except (BadInputError, ConflictError, DownloadError) as error:
            outcome = {"error": str(error)}
        yield {"feed_url": without_login(url)} | outcome
