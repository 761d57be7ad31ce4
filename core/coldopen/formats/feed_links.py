"""The feeds that an OPML list or a web page names."""

from dataclasses import dataclass, field

from lxml import etree

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats import lenient_xml
from coldopen.formats.feed_tags import absolute, name_of
from coldopen.limits import MAX_ADDRESS_CHARACTERS, MAX_LISTED_FEEDS

_FEED_TYPES = ("application/rss+xml", "application/atom+xml")
_HEAD_BYTES = 2 * 1000**2


def read_opml(data: bytes) -> list[str]:
    """The feeds' addresses as they are written, from folders at any depth."""
    root, warnings = lenient_xml.parse(data)
    if root is None or name_of(root) != "opml":
        raise BadInputError("This is not an OPML list of feeds.")
    if lenient_xml.CUT_SHORT in warnings:
        raise BadInputError("This OPML list stops before its end; export it again.")
    addresses = []
    for outline in root.iter("{*}outline"):
        given = {str(name).lower(): str(value) for name, value in outline.items()}
        addresses.append(
            given.get("xmlurl", given.get("url") if given.get("type") == "rss" else "")
        )
    feeds = [*dict.fromkeys(a[:MAX_ADDRESS_CHARACTERS].strip() for a in addresses if a)]
    if len(feeds) > MAX_LISTED_FEEDS:
        raise TooLargeError(f"This list has more than the limit of {MAX_LISTED_FEEDS:,} feeds.")
    if not feeds:
        raise BadInputError("This OPML list names no feed.")
    return feeds


@dataclass
class _Links:
    base: str
    found: list[str | None] = field(default_factory=list)

    def start(self, tag: str, attributes: dict[str, str]) -> None:
        address = absolute(self.base, attributes.get("href"))
        if tag == "base" and address:
            self.base = address
        elif tag in ("link", "a") and attributes.get("type", "").lower().startswith(_FEED_TYPES):
            self.found.append(address)

    def close(self) -> None:
        pass


def linked_feeds(page: bytes, address: str) -> list[str]:
    links = _Links(address)
    parser = etree.HTMLParser(target=links)  # type: ignore[call-overload]
    parser.feed(page[:_HEAD_BYTES] + b" ")
    parser.close()
    return [*dict.fromkeys(filter(None, links.found))]
