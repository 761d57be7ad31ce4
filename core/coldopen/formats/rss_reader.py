"""A podcast's RSS or Atom feed as plain values, however carelessly it was written."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass

from lxml import etree

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats import lenient_xml
from coldopen.formats.feed_tags import Tags, absolute, name_of
from coldopen.formats.feed_times import newest_first, read_date, read_duration
from coldopen.limits import MAX_FEED_ITEMS
from coldopen.text.languages import normalise

NOT_RSS = "This is not an RSS feed; give the feed's address, not that of the show's web page."
IS_OPML = (
    "This is an OPML list of feeds, not a feed: "
    "import it with `coldopen feed` or POST /v1/shows/import."
)
_ITEMS = ("item", "entry", "atom:entry")
_TRANSCRIPT_TYPES = ("json", "vtt", "srt", "subrip")  # Those with times, the most exact first.
_NOT_AUDIO = ("image/", "text/", "application/pdf", "application/epub")
_AUDIO_FILE = re.compile(r"\.(?:mp[34]|m4[abv]|aac|og[ag]|opus|flac|wav|mov)(?:$|[?#])", re.I)
_OTHER_FILE = re.compile(r"\.(?:html?|txt|vtt|srt|xml|pdf|jpe?g|png)(?:$|[?#])", re.I)


class NotAFeedError(BadInputError):
    """It may still be a page that links one."""


class FeedListError(BadInputError):
    """OPML, where one feed was expected."""


@dataclass(frozen=True, slots=True)
class Item:
    guid: str  # The enclosure's address, where the item states none. Items may share one.
    url: str
    title: str | None
    description: str | None
    published_at: float | None
    seconds: float | None
    size: int | None
    artwork_url: str | None
    transcript_url: str | None
    explicit: bool | None = None  # None leaves it to the channel.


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
    moved_to: str | None
    next_page: str | None


def read_feed(data: bytes, address: str = "") -> Feed:
    """`address` is where the feed came from, for addresses within it that are relative."""
    root, warnings = lenient_xml.parse(data)
    if root is not None and name_of(root) == "opml":
        raise FeedListError(IS_OPML)
    is_atom = root is not None and name_of(root) == "atom:feed"
    if root is None or (element := root if is_atom else root.find("{*}channel")) is None:
        raise NotAFeedError(NOT_RSS)
    channel = Tags(element.iterchildren(etree.Element), address)
    # Hand-made feeds put items after the channel's end, or leave a tag open around them.
    listed = [tag for tag in root.iter(etree.Element) if name_of(tag) in _ITEMS]
    check_size(len(listed))
    stated = channel.line("language", "dc:language") or element.xpath("string(@xml:lang)")
    language = _language(str(stated))

    read = [
        _item(Tags(_within(tag), absolute(address, tag.base) or address), language)
        for tag in listed
    ]
    playable = [item for item in read if item]
    items = distinct(playable)
    undated = sum(item.published_at is None for item in items)
    counts = {
        "Items left out because they have no audio": len(read) - len(playable),
        "Items left out because they repeat another": len(playable) - len(items),
        "Enclosures left out because they stand in no item": len(channel.all["enclosure"])
        + len(channel.links("enclosure")),
        "Episodes placed as they are listed, because they have no clear date": undated,
    }
    warnings += [f"{what}: {count}." for what, count in counts.items() if count]
    if not listed:
        warnings.append("The feed lists no episodes.")
    return Feed(
        title=channel.title(),
        language=language,
        artwork_url=channel.artwork(),
        link=channel.address(channel.text("link")) or channel.link("alternate"),
        author=channel.line("itunes:author") or _atom_author(channel),
        explicit=bool(_explicit(channel)),
        categories=tuple(dict.fromkeys(filter(None, _categories(channel)))),
        items=in_order(items),
        warnings=tuple(warnings),
        moved_to=channel.address(channel.text("itunes:new-feed-url")),
        next_page=channel.link("next", "prev-archive"),
    )


def check_size(items: int) -> None:
    if items > MAX_FEED_ITEMS:
        raise TooLargeError(f"This feed has more than the limit of {MAX_FEED_ITEMS:,} items.")


def distinct(items: Sequence[Item]) -> list[Item]:
    """Items that share a GUID are one episode only if their audio, or title and date, agree."""
    seen: set[tuple[object, ...]] = set()
    kept = []
    for item in items:
        marks = {(item.guid, item.url), (item.guid, item.title, item.published_at)}
        if seen.isdisjoint(marks):
            kept.append(item)
            seen |= marks
    return kept


def in_order(items: Sequence[Item]) -> tuple[Item, ...]:
    return tuple(items[place] for place in newest_first([item.published_at for item in items]))


def _within(item: etree._Element) -> Iterator[etree._Element]:
    """The item's own tags, then those in a `media:group` or in a tag that was left open."""
    level = [item]
    while level:
        inner = (child for parent in level for child in parent.iterchildren(etree.Element))
        level = [child for child in inner if name_of(child) not in (*_ITEMS, "atom:source")]
        yield from level


def _language(code: str | None) -> str | None:
    with suppress(BadInputError):
        return normalise(code) if code else None
    return None


def _atom_author(channel: Tags) -> str | None:
    names = (name for author in channel.all["atom:author"] for name in author.iter("{*}name"))
    return Tags(names, "").line("atom:name") or None


def _categories(channel: Tags) -> Iterator[str]:
    tops = channel.all["itunes:category"]
    for tag in [*tops, *(child for top in tops for child in top.iterchildren(etree.Element))]:
        yield lenient_xml.xml_safe(lenient_xml.unescape(tag.get("text", ""))).strip()


def _enclosures(tags: Tags) -> Iterator[tuple[str | None, str]]:
    """What may be the audio, the likeliest first: its address and its stated size."""
    offered = [
        (tag.get("url") or tag.get("href", ""), tag.get("type", "").lower(), tag.get("length", ""))
        for tag in tags.all["enclosure"] + tags.links("enclosure")
    ]
    yield from ((url, size) for url, kind, size in offered if not kind.startswith(_NOT_AUDIO))
    for tag in tags.all["media:content"]:
        url, kind = tag.get("url", ""), tag.get("medium") or tag.get("type", "")
        if kind.lower().startswith(("audio", "video")) or _AUDIO_FILE.search(url):
            yield url, tag.get("fileSize", "")
    # WordPress writes down the type of whatever answered first, which may be a redirect's page.
    for url, kind, _ in offered:
        if kind.startswith("text/") and not _OTHER_FILE.search(url):
            yield url, ""


def _item(tags: Tags, language: str | None) -> Item | None:
    for given, length in _enclosures(tags):
        if url := tags.address(given):
            length = length.strip()
            size = int(length) or None if length.isdecimal() and len(length) < 12 else None
            lengths = (tag.get("duration", "") for tag in tags.all["media:content"])
            dates = map(tags.text, ("pubdate", "atom:published", "dc:date", "atom:updated"))
            return Item(
                guid=tags.text("guid") or tags.text("atom:id") or url,
                url=url,
                title=tags.title() or None,
                description=tags.notes() or None,
                published_at=next(filter(None, map(read_date, dates)), None),
                seconds=read_duration(tags.text("itunes:duration") or next(lengths, ""), size),
                size=size,
                artwork_url=tags.artwork(),
                transcript_url=_transcript(tags, language),
                explicit=_explicit(tags),
            )
    return None


def _explicit(tags: Tags) -> bool | None:
    stated = tags.text("itunes:explicit").lower()
    return stated in ("true", "yes", "explicit") if stated else None


def _transcript(tags: Tags, language: str | None) -> str | None:
    """A translation has the right times and the wrong words, so it is passed over."""
    usable = (
        tag.get("url")
        for kind in _TRANSCRIPT_TYPES
        for tag in tags.all["podcast:transcript"]
        if kind in tag.get("type", "").lower()
        and (not language or _language(tag.get("language")) in (None, language))
    )
    return tags.address(*usable)
