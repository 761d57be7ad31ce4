"""The text of HTML."""

from lxml import etree

_UNSEEN = {"head", "script", "style", "template", "noscript", "nav", "svg", "select", "rt"}
_BLOCKS = {
    *("address", "article", "aside", "blockquote", "br", "dd", "div", "dt", "footer", "header"),
    *("h1", "h2", "h3", "h4", "h5", "h6", "hr", "li", "main", "p", "pre", "section", "td", "th"),
}


class Lines:
    """A target for lxml's parser, which then builds no tree."""

    def __init__(self) -> None:
        self._parts: list[str] = []
        self._hidden = self._preformatted = 0

    def start(self, tag: str, attributes: object) -> None:
        self._hidden += tag in _UNSEEN
        self._preformatted += tag == "pre"
        self._parts.append("\0" * (tag in _BLOCKS))

    def end(self, tag: str) -> None:
        self._hidden -= tag in _UNSEEN
        self._preformatted -= tag == "pre"
        self._parts.append("\0" * (tag in _BLOCKS))

    def data(self, text: str) -> None:
        if not self._hidden:
            self._parts.append(text.replace("\n", "\0") if self._preformatted else text)

    def close(self) -> str:
        lines = (" ".join(line.split()) for line in "".join(self._parts).split("\0"))
        return "\n".join(filter(None, lines))


def visible_text(html: str, lines: Lines | None = None) -> str:
    """What a browser would show, a paragraph a line."""
    parser = etree.HTMLParser(target=lines or Lines(), encoding="utf-8")  # type: ignore[call-overload]
    parser.feed(html.encode(errors="replace") + b" ")
    return str(parser.close())
