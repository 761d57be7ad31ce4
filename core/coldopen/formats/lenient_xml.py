"""XML as publishers really write it."""

import html
import html.entities
import re
from collections.abc import Iterator
from contextlib import suppress

from lxml import etree

from coldopen.errors import TooLargeError
from coldopen.formats.decoding import decode_utf8
from coldopen.limits import MAX_DOCUMENT_NODES

MAX_DEPTH = 60
CUT_SHORT = "The feed stops before its end, so later episodes may be missing."

_NAME = r"[A-Za-z_][A-Za-z0-9_.-]{0,80}+(?::[A-Za-z_][A-Za-z0-9_.-]{0,80}+)?"
_ENTITY = re.compile(r"&(#\d{1,7};|#[xX][0-9a-fA-F]{1,6};|\w{1,32};)", re.ASCII)
_NOTES_END = r"</(?:item|description|content:encoded|itunes:summary)>"
_MARKUP = re.compile(
    # A section that was never closed must not take the following items with it.
    rf"<!\[CDATA\[(?P<cdata>.*?)(?:\]\]>|(?={_NOTES_END})|\Z)"
    r"|<!--.*?(?:-->|\Z)|<[?!][^<>]*+>"
    rf"""|<(?P<end>/?)(?P<name>{_NAME})(?P<rest>/|\s(?:"[^"<]*+"|[^<>])*+)?>""",
    re.DOTALL,
)
_SECTION = re.compile(r"<!\[CDATA\[((?:[^\]]++|\](?!\]>))*+)")
_ATTRIBUTE = re.compile(rf"""(?<![\w:.-])({_NAME})\s*+=\s*+("[^"]*+"|'[^']*+'|\S++)""")
_ROOT = re.compile(r"<(?:rss|feed|rdf:RDF|opml)[\s>]")
_ITEMS = ("item", "entry")
_VOID = ("br", "hr", "img", "wbr")
_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding=[\"']([\w.-]+)")
# Publishing systems declare these whatever they send.
_DEFAULT_ENCODINGS = re.compile(rb"utf.*|.*ascii|iso.?8859.1|latin.?1|.*1252", re.IGNORECASE)
_CONTROLS = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def xml_safe(text: str) -> str:
    """Without the characters that XML cannot hold, even escaped."""
    return _CONTROLS.sub("", text)


def unescape(text: str) -> str:
    """Only whole entities: HTML's own rule would also change the `&copy=1` of an address."""

    def character(entity: re.Match[str]) -> str:
        is_known = entity[1] in html.entities.html5 or entity[1].startswith("#")
        return html.unescape(entity[0]) if is_known else entity[0]

    return _ENTITY.sub(character, text)


def check_nodes(text: str) -> None:
    if text.count("<") + text.count("=") > MAX_DOCUMENT_NODES:
        raise TooLargeError(f"This has more than {MAX_DOCUMENT_NODES:,} tags and attributes.")


def parse_strictly(text: str, recover: bool = False) -> etree._Element:
    check_nodes(text)
    parser = etree.XMLParser(resolve_entities=False, encoding="utf-8", recover=recover)
    return etree.fromstring(text.lstrip("\ufeff \t\r\n").encode(errors="replace"), parser)


def parse(data: bytes) -> tuple[etree._Element | None, list[str]]:
    """The root of a feed or an OPML list, and warnings."""
    text = _decoded(data)
    try:
        tree = parse_strictly(text)
        if not (line := _runaway_section(text)):
            return tree, []
    except etree.XMLSyntaxError as error:
        line = error.lineno
    warnings = [f"The feed is not well-formed XML near line {line}, and was mended."]
    if root := _ROOT.search(text):
        with suppress(etree.XMLSyntaxError):
            # Recovery is left only undeclared prefixes, since it mends all else by dropping text.
            return parse_strictly(_mended(text[root.start() :], warnings), recover=True), warnings
    return None, []


def _runaway_section(text: str) -> int | None:
    """The line of a CDATA section that lost its end, and so takes the next one's for its own."""
    for section in _SECTION.finditer(text):
        if "<![CDATA[" in section[1] and re.search(_NOTES_END, section[1]):
            return text.count("\n", 0, section.start()) + 1
    return None


def _decoded(data: bytes) -> str:
    if data.startswith((b"\xff\xfe", b"\xfe\xff", b"<\0")):
        return data.decode("utf-16", "replace")
    declared = _DECLARED_ENCODING.search(data[:1024])
    if declared and not _DEFAULT_ENCODINGS.fullmatch(declared[1]):
        with suppress(LookupError, ValueError):
            return data.decode(declared[1].decode())
    # A feed is put together from many sources, and what is not UTF-8 was pasted in from Windows.
    return decode_utf8(data)


def _escaped(text: str) -> str:
    return html.escape(xml_safe(unescape(text)))


def _attributes(text: str) -> Iterator[str]:
    for name, value in dict(_ATTRIBUTE.findall(text.removesuffix("/"))).items():
        quoted = value[0] in "\"'"
        yield f' {name}="{_escaped(value.strip(value[0]) if quoted else value)}"'


def _mended(text: str, warnings: list[str]) -> str:
    """Balances the tags as a browser would: an end tag closes all that was left open within."""
    parts: list[str] = []
    stack: list[str] = []
    position = item_start = 0
    ended = False

    def close(depth: int) -> None:
        parts.extend(f"</{name}>" for name in reversed(stack[depth:]))
        del stack[depth:]

    for found in _MARKUP.finditer(text):
        parts.append(_escaped(text[position : found.start()]))
        position, name, rest = found.end(), found["name"], found["rest"] or ""
        if not name:
            parts.append(html.escape(xml_safe(found["cdata"] or "")))
        elif found["end"]:
            ended |= name in (*stack[:1], "channel")
            if name in stack[1:]:  # The root stays open, for items that were put after it.
                close(len(stack) - 1 - stack[::-1].index(name))
        else:
            if name in _ITEMS:
                close(stack.index(name) if name in stack else len(stack))
                item_start = len(parts)
            empty = rest.endswith("/") or name.lower() in _VOID or len(stack) == MAX_DEPTH
            parts.append(f"<{name}{''.join(_attributes(rest))}{'/' * empty}>")
            stack.extend([] if empty else [name])
    if not ended:
        warnings.append(CUT_SHORT)
        if unfinished := [stack.index(name) for name in _ITEMS if name in stack]:
            # Without the rest of its GUID, it would come back as another episode.
            del parts[item_start:], stack[max(unfinished) :]
    close(0)
    return "".join(parts)
