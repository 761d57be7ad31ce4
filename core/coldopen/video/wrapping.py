"""Breaking words into lines, in scripts with spaces and without."""

import re
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from coldopen.formats.transcripts.cues import needs_space
from coldopen.text.punctuation import ELLIPSIS
from coldopen.transcript import Word, text_of
from coldopen.video.typesetting import TextStyle

_VIRAMA = 9  # The combining class of the signs that tie two consonants together.
_LEADING_VOWELS = "เแโใไເແໂໃໄ"  # Thai and Lao write these before their consonant.
_TRAILING = "ーぁぃぅぇぉっゃゅょァィゥェォッャュョ々ะาำๆະາຳ\u200c\u200d"
# A title has no words' edges to go by. Chinese and Japanese may break between any characters.
_TITLE_PIECE = re.compile(r" ?(?:[\u3000-\u9fff\uff00-\uffef]|[^ \u3000-\u9fff\uff00-\uffef]+)")


def _may_part(before: str, after: str) -> bool:
    last, first = before[-1], after[0]
    kinds = unicodedata.category(last), unicodedata.category(first)
    held = last in _LEADING_VOWELS or unicodedata.combining(last) == _VIRAMA
    clings = first in _TRAILING or kinds[1] in ("Mn", "Mc", "Me", "Pe", "Pf", "Po")
    return not (held or clings or kinds[0] in ("Ps", "Pi") or last == "\u200d")


def _between_words(before: str, after: str) -> bool:
    return after[0] == " " or (not needs_space(before, after) and _may_part(before, after))


def _joined(words: Sequence[Word], parts: Callable[[str, str], bool]) -> list[Word]:
    joined: list[Word] = []
    for word in words:
        if joined and not parts(joined[-1].text, word.text):
            joined[-1] = replace(joined[-1], text=joined[-1].text + word.text, end=word.end)
        else:
            joined.append(word)
    return joined


def _split(word: Word, style: TextStyle, width: float) -> Iterator[Word]:
    """A word that is wider than a line, in parts that share its time."""
    letters = _joined([replace(word, text=letter) for letter in word.text], _may_part)
    parts = [text_of(line) for line in _fill(letters, _widths(letters, style), width * 0.9)]
    step = (word.end - word.start) / len(parts)
    for number, part in enumerate(parts):
        start = word.start + number * step
        space = " " if word.text[0] == " " and not number else ""
        hyphen = "-" if number + 1 < len(parts) and needs_space(part, parts[number + 1]) else ""
        yield Word(space + part + hyphen, start, start + step)


def breakable(words: Sequence[Word], style: TextStyle, width: float) -> list[Word]:
    """The words, joined and split so that each fits a line and may start one."""
    return [
        part
        for word in _joined([word for word in words if word.text.strip()], _between_words)
        for part in (
            [word] if style.width(word.text.strip()) <= width else _split(word, style, width)
        )
    ]


def _widths(words: Sequence[Word], style: TextStyle) -> list[tuple[float, float]]:
    """Of each word at the start of a line, and after another."""
    return [(style.width(word.text.lstrip()), style.width(word.text)) for word in words]


def _fill(
    words: Sequence[Word], widths: Sequence[tuple[float, float]], width: float
) -> list[list[Word]]:
    lines: list[list[Word]] = []
    used = 0.0
    for word, (first, later) in zip(words, widths, strict=True):
        if lines and used + later <= width:
            lines[-1].append(word)
            used += later
        else:
            lines.append([word])
            used = first
    return lines


def wrap(words: Sequence[Word], style: TextStyle, width: float) -> list[list[Word]]:
    """As few lines as it takes, of lengths as even as they can be."""
    widths = _widths(words, style)
    fewest = len(_fill(words, widths, width))
    tries = (_fill(words, widths, width * share / 100) for share in range(50, 101, 2))
    return next(lines for lines in tries if len(lines) <= fewest)


def wrap_title(title: str, style: TextStyle, width: float, most: int) -> tuple[list[str], bool]:
    """At most that many lines, and whether they hold the whole title."""
    pieces = [Word(piece, 0, 0) for piece in _TITLE_PIECE.findall(title)]
    words = breakable(pieces, style, width)
    if len(lines := wrap(words, style, width)) <= most:
        return [*map(text_of, lines)], True
    lines = _fill(words, _widths(words, style), width)[:most]
    last = text_of(lines[-1])
    while style.width(last + ELLIPSIS) > width:
        last = last.rpartition(" ")[0] or last[:-1]
    return [*map(text_of, lines[:-1]), last.rstrip(" ,.:;-–—|、，。") + ELLIPSIS], False
