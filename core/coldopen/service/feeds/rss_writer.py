"""A show's trailers as a feed of their own, and as soundbites for the show's feed."""

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from email.utils import formatdate
from html import escape
from typing import Any

from lxml import etree

from coldopen.formats.lenient_xml import xml_safe
from coldopen.service.db.published import Published
from coldopen.service.db.rows import Show
from coldopen.service.logins import without_login

MEDIA_TYPE = "application/rss+xml"
NAMESPACES = {
    "itunes": "http://www.itunes.com/dtds/podcast-1.0.dtd",
    "podcast": "https://podcastindex.org/namespace/1.0",
    "atom": "http://www.w3.org/2005/Atom",
}
# What the specification of `podcast:soundbite` advises.
SOUNDBITE_SECONDS = (15, 120)
SOUNDBITE_TITLE_CHARACTERS = 128


@dataclass(frozen=True, slots=True)
class Soundbite:
    start: float
    duration: float
    title: str

    @property
    def attributes(self) -> dict[str, str]:
        return {"startTime": f"{self.start:.2f}", "duration": f"{self.duration:.2f}"}

    @property
    def tag(self) -> str:
        """For a feed that declares the namespace itself."""
        attributes = " ".join(f'{name}="{value}"' for name, value in self.attributes.items())
        return f"<podcast:soundbite {attributes}>{escape(self.title, False)}</podcast:soundbite>"


def soundbites(clips: Sequence[dict[str, Any]]) -> list[Soundbite]:
    """The clips of the advised length, or else the longest one."""
    shortest, longest = SOUNDBITE_SECONDS
    every = [
        Soundbite(clip["start"], round(min(clip["end"] - clip["start"], longest), 3), _title(clip))
        for clip in clips
    ]
    fitting = [soundbite for soundbite in every if soundbite.duration >= shortest]
    return fitting or [max(every, key=lambda soundbite: soundbite.duration)]


def _title(clip: dict[str, Any]) -> str:
    text = xml_safe(clip["text"])[: SOUNDBITE_TITLE_CHARACTERS + 1]
    if len(text) <= SOUNDBITE_TITLE_CHARACTERS:
        return text
    return textwrap.wrap(text, SOUNDBITE_TITLE_CHARACTERS - 1)[0] + "…"


def _add(
    parent: etree._Element, name: str, text: str | None = None, /, **attributes: str
) -> etree._Element:
    prefix, _, local = name.rpartition(":")
    element = etree.SubElement(parent, f"{{{NAMESPACES[prefix]}}}{local}" if prefix else local)
    element.attrib.update({key: xml_safe(value) for key, value in attributes.items()})
    element.text = text and xml_safe(text)
    return element


def _channel(title: str) -> tuple[etree._Element, etree._Element]:
    root = etree.Element("rss", version="2.0", nsmap=NAMESPACES)
    channel = _add(root, "channel")
    _add(channel, "title", title)
    return root, channel


def _document(root: etree._Element) -> bytes:
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True, pretty_print=True)


def preview_feed(show: Show, address: str, base: str, trailers: Iterable[Published]) -> bytes:
    """`address` is this feed's own, and `base` comes before a trailer's token in its address."""
    root, channel = _channel(f"{show.title}: trailers")
    # Apps read a description as HTML, so its text is escaped once more.
    _add(channel, "description", escape(f"A short trailer for each episode of {show.title}."))
    _add(channel, "link", without_login(show.link or address))
    _add(channel, "atom:link", href=address, rel="self", type=MEDIA_TYPE)
    _add(channel, "itunes:explicit", str(show.explicit).lower())
    if language := show.language or show.feed_language:
        _add(channel, "language", language)
    if show.author:
        _add(channel, "itunes:author", show.author)
    if show.artwork_url:
        _add(channel, "itunes:image", href=without_login(show.artwork_url))
    if show.category:
        _add(channel, "itunes:category", text=show.category)
    for trailer in trailers:
        episode, result, stem = trailer.episode, trailer.result, base + trailer.token
        item = _add(channel, "item")
        _add(item, "title", f"Trailer: {episode.title or show.title}")
        _add(item, "description", escape(" … ".join(clip["text"] for clip in result["clips"])))
        _add(item, "guid", f"coldopen-{episode.id}", isPermaLink="false")
        _add(item, "pubDate", formatdate(episode.published_at or episode.created_at, usegmt=True))
        _add(item, "enclosure", url=f"{stem}.mp3", length=str(result["bytes"]), type="audio/mpeg")
        _add(item, "itunes:duration", str(round(result["duration"])))
        _add(item, "podcast:transcript", url=f"{stem}.vtt", type="text/vtt", rel="captions")
        if episode.explicit is not None:
            _add(item, "itunes:explicit", str(episode.explicit).lower())
        if episode.artwork_url not in (None, show.artwork_url):
            _add(item, "itunes:image", href=without_login(str(episode.artwork_url)))
    return _document(root)


def soundbite_feed(show: Show, trailers: Iterable[Published]) -> bytes:
    """Items that hold only their GUID and their soundbites, to merge into the show's own feed."""
    root, channel = _channel(show.title)
    for trailer in trailers:
        item = _add(channel, "item")
        _add(item, "guid", without_login(trailer.episode.guid or ""), isPermaLink="false")
        for soundbite in soundbites(trailer.result["clips"]):
            _add(item, "podcast:soundbite", soundbite.title, **soundbite.attributes)
    return _document(root)
