"""A podcast's RSS feed as plain values, however carelessly it was written."""

import html.entities
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from urllib.parse import urljoin

from lxml import etree

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.markup import visible_text
from coldopen.limits import (
    MAX_ADDRESS_CHARACTERS,
    MAX_DESCRIPTION_CHARACTERS,
    MAX_FEED_ITEMS,
    MAX_TITLE_CHARACTERS,
)
from coldopen.text.languages import normalise

NOT_RSS = "This is not an RSS feed; give the feed's address, not that of the show's web page."
# Publishers spell these namespaces' addresses in several ways.
_PREFIXES = {"itunes.com": "itunes:", "podcastindex": "podcast:", "/2005/atom": "atom:"}
_TRANSCRIPT_TYPES = ("json", "vtt", "srt", "subrip")  # Those with times, the most exact first.
_NOT_AUDIO = ("image/", "text/", "application/pdf", "application/epub")
_DURATION = re.compile(r"(?:\d{1,3}:){0,2}\d{1,6}(?:\.\d+)?", re.ASCII)
_CDATA_OR_AMPERSAND = re.compile(r"<!\[CDATA\[.*?(?:\]\]>|\Z)|&(#?\w+;)?|<(?![\w/!?])", re.DOTALL)
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)")
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


@dataclass(frozen=True, slots=True)
class Item:
    guid: str  # The enclosure's address, where the item states none.
    url: str
    title: str | None
    description: str | None
    published_at: float | None
    seconds: float | None
    size: int | None
    artwork_url: str | None
    transcript_url: str | None


@dataclass(frozen=True, slots=True)
class Feed:
    title: str
    language: str | None
    artwork_url: str | None
    link: str | None
    author: str | None
    explicit: bool
    categories: tuple[str, ...]
    items: tuple[Item, ...]  # Newest first.
    warnings: tuple[str, ...]


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _CONTROLS.sub("", text)


class _Tags:
    """An element's children, by names such as "title" and "itunes:image"."""

    def __init__(self, parent: etree._Element, base: str) -> None:
        self._base = base
        self.all: dict[str, list[etree._Element]] = defaultdict(list)
        for child in parent.iterchildren(etree.Element):
            space, _, name = str(child.tag).lower().rpartition("}")
            known = (prefix for mark, prefix in _PREFIXES.items() if mark in space)
            self.all[next(known, space if child.prefix else "") + name].append(child)

    def text(self, name: str) -> str:
        return next(filter(None, ("".join(e.itertext()).strip() for e in self.all[name])), "")

    def line(self, *names: str) -> str:
        found = next(filter(None, map(self.text, names)), "")
        return " ".join(found.split())[:MAX_TITLE_CHARACTERS]

    def address(self, given: str | None) -> str | None:
        with suppress(ValueError):
            url = urljoin(self._base, given.strip()) if given and given.strip() else ""
            if re.match("https?://.", url, re.IGNORECASE) and len(url) <= MAX_ADDRESS_CHARACTERS:
                return url
        return None

    def artwork(self) -> str | None:
        given = [tag.get("href") for tag in self.all["itunes:image"]]
        given += [tag.findtext("{*}url") for tag in self.all["image"]]
        return next(filter(None, map(self.address, given)), None)


def read_feed(data: bytes, address: str = "") -> Feed:
    """`address` is where the feed came from, for addresses within it that are relative."""
    root, warnings = _parse(data)
    if root is None or (element := root.find("{*}channel")) is None:
        raise BadInputError(NOT_RSS)
    channel = _Tags(element, address)
    if len(channel.all["item"]) > MAX_FEED_ITEMS:
        raise TooLargeError(f"This feed has more than the limit of {MAX_FEED_ITEMS:,} items.")
    stated = channel.line("language")
    language = _language(stated)
    if stated and not language:
        warnings.append("The feed's language is not a language code, so it will be detected.")

    read = [_item(_Tags(tag, address), language) for tag in channel.all["item"]]
    playable = [item for item in read if item]
    items = {item.guid: item for item in reversed(playable)}  # The first of a GUID stands.
    if silent := len(read) - len(playable):
        warnings.append(f"Items left out because they have no audio: {silent}.")
    if repeats := len(playable) - len(items):
        warnings.append(f"Items left out because they repeat another's GUID: {repeats}.")
    if any(link.get("rel") == "next" for link in channel.all["atom:link"]):
        warnings.append("The feed goes on over further pages, which are not read.")
    # Undated items keep the feed's order.
    ordered = sorted(items.values(), key=lambda item: item.published_at or 0)
    return Feed(
        title=channel.line("title", "itunes:title"),
        language=language,
        artwork_url=channel.artwork(),
        link=channel.address(channel.text("link")),
        author=channel.line("itunes:author") or None,
        explicit=channel.text("itunes:explicit").lower() in ("true", "yes", "explicit"),
        categories=tuple(dict.fromkeys(filter(None, _categories(channel)))),
        items=tuple(reversed(ordered)),
        warnings=tuple(warnings),
    )


def _parse(data: bytes) -> tuple[etree._Element | None, list[str]]:
    strict = etree.XMLParser(resolve_entities=False)
    try:
        return etree.fromstring(data.lstrip(b" \t\r\n"), strict), []
    except etree.XMLSyntaxError as error:
        warning = f"The feed is not well-formed XML near line {error.lineno}, and was mended."
    # Left to itself, libxml2 recovers by dropping text, such as the "&" in every later address.
    text = xml_safe(_CDATA_OR_AMPERSAND.sub(_escaped, _decoded(data)))
    lenient = etree.XMLParser(resolve_entities=False, recover=True, encoding="utf-8")
    with suppress(etree.XMLSyntaxError):
        return etree.fromstring(text[max(text.find("<rss"), 0) :].encode(), lenient), [warning]
    return None, []


def _decoded(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        return data.decode("utf-16", "replace")
    if declared := _DECLARED_ENCODING.search(data[:1024]):
        with suppress(LookupError, ValueError):
            if not declared[1].lower().startswith(b"utf"):
                return data.decode(declared[1].decode())
    # Bytes that are not UTF-8 were most likely pasted in from Windows.
    text = data.decode("utf-8", "surrogateescape")
    return re.sub(
        "[\udc80-\udcff]+",
        lambda run: run[0].encode("utf-8", "surrogateescape").decode("cp1252", "replace"),
        text,
    )


def _escaped(found: re.Match[str]) -> str:
    if found[0].startswith("<!"):
        return found[0]
    name = found[1] or ""
    is_entity = name in html.entities.html5 or (name.startswith("#") and len(name) < 12)
    return html.escape(html.unescape(found[0]) if is_entity else found[0])


def _language(code: str | None) -> str | None:
    with suppress(BadInputError):
        return normalise(code) if code else None
    return None


def _categories(channel: _Tags) -> Iterator[str]:
    tops = channel.all["itunes:category"]
    for tag in [*tops, *(child for top in tops for child in top.iterchildren(etree.Element))]:
        yield tag.get("text", "").strip()


def _item(tags: _Tags, language: str | None) -> Item | None:
    for enclosure in tags.all["enclosure"]:
        url = tags.address(enclosure.get("url"))
        if url and not enclosure.get("type", "").lower().startswith(_NOT_AUDIO):
            length = enclosure.get("length", "").strip()
            return Item(
                guid=tags.text("guid") or url,
                url=url,
                title=tags.line("title", "itunes:title") or None,
                description=_notes(tags),
                published_at=_date(tags.text("pubdate")),
                seconds=_seconds(tags.text("itunes:duration")),
                size=int(length) or None if length.isdecimal() and len(length) < 12 else None,
                artwork_url=tags.artwork(),
                transcript_url=_transcript(tags, language),
            )
    return None


def _notes(tags: _Tags) -> str | None:
    given = next(filter(None, map(tags.text, ("description", "itunes:summary"))), "")
    return xml_safe(visible_text(given))[:MAX_DESCRIPTION_CHARACTERS] or None


def _date(text: str) -> float | None:
    for parse in parsedate_to_datetime, datetime.fromisoformat:
        with suppress(ValueError, OverflowError):
            date = parse(text)
            if 1970 < date.year < 3000:
                return date.replace(tzinfo=date.tzinfo or UTC).timestamp()
    return None


def _seconds(text: str) -> float | None:
    if not _DURATION.fullmatch(text):
        return None
    return sum(float(part) * 60.0**n for n, part in enumerate(reversed(text.split(":")))) or None


def _transcript(tags: _Tags, language: str | None) -> str | None:
    """A translation has the right times and the wrong words, so it is passed over."""
    usable = (
        tags.address(tag.get("url"))
        for kind in _TRANSCRIPT_TYPES
        for tag in tags.all["podcast:transcript"]
        if kind in tag.get("type", "").lower()
        and (not language or _language(tag.get("language")) in (None, language))
    )
    return next(filter(None, usable), None)
