"""Large captions, a few words at a time, with the spoken word marked."""

import math
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise

import numpy as np

from coldopen.text.punctuation import has_stop
from coldopen.transcript import Transcript, Word, text_of
from coldopen.video.backdrop import middle_of, plate
from coldopen.video.canvas import WHITE, Mask, Stencil, rounded
from coldopen.video.layouts import Layout
from coldopen.video.palette import Palette
from coldopen.video.typesetting import OVERHANG, Line, TextStyle, is_right_to_left
from coldopen.video.wrapping import breakable, wrap

LINES = 2
LEADING = 1.38
PAD = 0.14  # Ems by which the mark is wider than its word, at each end; less than a space.
PAUSE_SECONDS = 0.6  # A longer one starts a new page.
EARLY_SECONDS = 0.3  # How long before its first word a page may appear,
LINGER_SECONDS = 0.7  # and how long after its last it may stay.
MARK_SECONDS = 0.25  # How long a word stays marked in a pause.
SHRINK = 0.62  # How small a line with one long word may be set, before the word is split.
SHORT_PHRASE_WORDS = 2  # "Dr." or "Yes." would only flash by on a page of its own.


@dataclass(frozen=True, slots=True)
class Page:
    lines: Sequence[Sequence[Word]]

    @property
    def start(self) -> float:
        return self.lines[0][0].start

    @property
    def end(self) -> float:
        return self.lines[-1][-1].end


def _phrases(words: Sequence[Word]) -> Iterator[list[Word]]:
    phrase = list(words[:1])
    for word, following in pairwise(words):
        stops = has_stop(word.text) and len(phrase) >= SHORT_PHRASE_WORDS
        if stops or following.start - word.end >= PAUSE_SECONDS:
            yield phrase
            phrase = []
        phrase.append(following)
    if phrase:
        yield phrase


def paginate(words: Sequence[Word], style: TextStyle, width: float) -> list[Page]:
    pages: list[Page] = []
    for phrase in _phrases(breakable(words, style, width / SHRINK)):
        lines = wrap(phrase, style, width)
        pages += [Page(lines[first : first + LINES]) for first in range(0, len(lines), LINES)]
    return pages


@dataclass(frozen=True, slots=True)
class _Row:
    words: Sequence[Word]
    line: Line
    mask: Mask
    x: float
    y: float


class Captions:
    """Draws a page or a mark only when it changes, so times are best asked for in order."""

    def __init__(self, transcript: Transcript, layout: Layout, palette: Palette) -> None:
        self._layout, self._palette = layout, palette
        place, language = layout.captions, transcript.language
        self._style = TextStyle(place.size, 800, language, _mostly_right_to_left(transcript.words))
        self._width = place.box.width - 0.6 * place.size  # Leaves room for a mark or a plate.
        self.pages = paginate(transcript.words, self._style, self._width)
        ends = [-math.inf, *(page.end for page in self.pages)]
        self._starts = [
            min(page.start, max(page.start - EARLY_SECONDS, end))
            for page, end in zip(self.pages, ends, strict=False)
        ]
        if self.pages and self.pages[0].start < LINGER_SECONDS:
            self._starts[0] = 0  # The first frame is the thumbnail.
        self._page: Page | None = None
        self._word: Word | None = None
        self._rows: list[_Row] = []
        self._text: list[Stencil] = []
        self._mark: list[Stencil] = []

    def at(self, seconds: float) -> list[Stencil]:
        number = bisect_right(self._starts, seconds) - 1
        if number < 0 or seconds > (page := self.pages[number]).end + LINGER_SECONDS:
            return []
        if page is not self._page:
            self._page, self._rows = page, list(self._set(page))
            self._text = [stencil for row in self._rows for stencil in self._draw(row)]
        begun = [word for line in page.lines for word in line if word.start <= seconds]
        word = begun[-1] if begun and seconds <= begun[-1].end + MARK_SECONDS else None
        if word is not self._word:
            self._word = word
            self._mark = [stencil for row in self._rows for stencil in self._marked(row, word)]
        return self._text + self._mark

    def _set(self, page: Page) -> Iterator[_Row]:
        place, style = self._layout.captions, self._style
        for number, words in enumerate(page.lines):
            text = text_of(words)
            scale = self._width / max(style.width(text), self._width)
            line = replace(style, size=style.size * scale).shape(text)
            y = place.box.centre[1] + (number - (len(page.lines) - 1) / 2) * LEADING * style.size
            yield _Row(words, line, line.mask(), middle_of(line, place, style.right_to_left), y)

    def _draw(self, row: _Row) -> Iterator[Stencil]:
        if self._layout.overlaid:
            yield plate(row.line, row.x, row.y, LEADING * self._style.size, self._palette)
        yield Stencil.around(row.mask, row.x, row.y, WHITE)

    def _marked(self, row: _Row, word: Word | None) -> Iterator[Stencil]:
        """A patch of the accent colour, and the letters under it again in a dark one."""
        text, size = "".join(w.text for w in row.words), row.line.size
        edges = accumulate((len(w.text) for w in row.words), initial=len(text.lstrip()) - len(text))
        for candidate, (first, stop) in zip(row.words, pairwise(edges), strict=True):
            if candidate is not word:
                continue
            if not (extent := row.line.extent(range(first + (word.text[0] == " "), stop))):
                return
            pad = PAD if " " in text.strip() or len(row.words) == 1 else 0.02
            left = round(extent[0] + (OVERHANG - pad) * size)
            right = min(round(extent[1] + (OVERHANG + pad) * size), row.mask.shape[1])
            height = round((LEADING - 0.06) * size)
            top = (len(row.mask) - height) // 2
            patch = rounded(right - left, height, 0.2 * size)
            letters = np.minimum(row.mask[top : top + height, left:right], patch)
            x, y = round(row.x - row.mask.shape[1] / 2), round(row.y - len(row.mask) / 2)
            yield Stencil.of(patch, x + left, y + top, self._palette.accent)
            yield Stencil.of(letters, x + left, y + top, self._palette.deep)


def _mostly_right_to_left(words: Sequence[Word]) -> bool:
    """A line that opens with a foreign name keeps the direction of the rest."""
    return 2 * sum(is_right_to_left(word.text) for word in words) > len(words)
