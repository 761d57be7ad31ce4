"""HTML: Podcasting 2.0's `cite`, `time` and `p`, or any page with a transcript on it."""

import html

from coldopen.formats.lenient_xml import check_nodes
from coldopen.formats.markup import Lines, visible_text


class _TranscriptLines(Lines):
    """Outside a paragraph, `cite` becomes a WebVTT voice, and `time` a line of its own."""

    def __init__(self) -> None:
        super().__init__()
        self._in_paragraph = False

    def start(self, tag: str, attributes: object) -> None:
        super().start(tag, attributes)
        self._in_paragraph |= tag == "p"
        if not self._in_paragraph:
            super().data({"cite": "\0<v ", "time": "\0"}.get(tag, ""))

    def end(self, tag: str) -> None:
        if not self._in_paragraph:
            super().data({"cite": ">\0", "time": "\0"}.get(tag, ""))
        self._in_paragraph &= tag != "p"
        super().end(tag)

    def data(self, text: str) -> None:
        super().data(html.escape(text, quote=False).replace("--&gt;", "-->"))


def page_as_text(page: str) -> str:
    """With the markup and the escapes of a subtitle file."""
    check_nodes(page)
    return visible_text(page, _TranscriptLines())
