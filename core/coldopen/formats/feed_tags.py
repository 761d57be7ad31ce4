"""The tags of a feed's channel or item, by the names that RSS and Atom give them."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from unicodedata import normalize
from urllib.parse import urljoin

from lxml import etree

from coldopen.formats.lenient_xml import unescape, xml_safe
from coldopen.formats.markup import visible_text
from coldopen.limits import MAX_ADDRESS_CHARACTERS, MAX_DESCRIPTION_CHARACTERS, MAX_TITLE_CHARACTERS

# Publishers spell these namespaces' addresses in several ways.
_PREFIXES = {
    "itunes.com": "itunes:",
    "podcastindex": "podcast:",
    "/2005/atom": "atom:",
    "/mrss": "media:",
    "/modules/content": "content:",
    "/dc/elements": "dc:",
}
_NOTES = ("description", "itunes:summary", "content:encoded", "atom:summary", "atom:content")
# No text has these controls: they are Windows-1252's punctuation, once taken for Latin-1.
_PUNCTUATION = {n: bytes([n]).decode("cp1252", "ignore") for n in range(0x80, 0xA0)}


def name_of(element: etree._Element) -> str:
    space, _, name = str(element.tag).lower().rpartition("}")
    known = (prefix for mark, prefix in _PREFIXES.items() if mark in space)
    return next(known, space if element.prefix else "") + name


def absolute(base: str, given: str | None) -> str | None:
    with suppress(ValueError):
        url = urljoin(base, given.strip()) if given and given.strip() else ""
        if re.match("https?://.", url, re.IGNORECASE) and len(url) <= MAX_ADDRESS_CHARACTERS:
            return url
    return None


class Tags:
    """Elements by names such as "title" and "itunes:image"."""

    def __init__(self, elements: Iterable[etree._Element], base: str) -> None:
        self._base = base
        self.all: dict[str, list[etree._Element]] = defaultdict(list)
        for element in elements:
            self.all[name_of(element)].append(element)

    def text(self, *names: str) -> str:
        texts = ("".join(e.itertext()).strip() for name in names for e in self.all[name])
        return next(filter(None, texts), "")

    def line(self, *names: str) -> str:
        """Entities are left over in CDATA, and in text that was escaped twice."""
        text = xml_safe(unescape(self.text(*names))).translate(_PUNCTUATION)
        return normalize("NFC", " ".join(text.split()))[:MAX_TITLE_CHARACTERS]

    def title(self) -> str:
        if any(tag.get("type") == "html" for tag in self.all["atom:title"]):
            return _plain(self.text("atom:title")).replace("\n", " ")[:MAX_TITLE_CHARACTERS]
        return self.line("title", "itunes:title", "atom:title")

    def notes(self) -> str:
        for tag in (tag for name in _NOTES for tag in self.all[name]):
            # HTML that was not escaped has become elements.
            inner = "".join(etree.tostring(child, encoding="unicode") for child in tag)
            if text := _plain((tag.text or "") + inner):
                return text[:MAX_DESCRIPTION_CHARACTERS]
        return ""

    def address(self, *given: str | None) -> str | None:
        return next(filter(None, (absolute(self._base, one) for one in given)), None)

    def links(self, *relations: str) -> list[etree._Element]:
        return [tag for tag in self.all["atom:link"] if tag.get("rel", "alternate") in relations]

    def link(self, *relations: str) -> str | None:
        return self.address(*(tag.get("href") for tag in self.links(*relations)))

    def artwork(self) -> str | None:
        return self.address(
            *(tag.get("href") for tag in self.all["itunes:image"]),
            *(tag.findtext("{*}url") for tag in self.all["image"]),
            self.text("atom:logo"),
        )


def _plain(markup: str) -> str:
    return xml_safe(visible_text(markup)).translate(_PUNCTUATION)
