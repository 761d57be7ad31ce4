"""Lines of text in any script: ordered, shaped and drawn.

HarfBuzz does it directly, since PyAV's FFmpeg has no text filter, and Pillow shapes Arabic and
Devanagari only where the system has FriBiDi.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby

import numpy as np
import uharfbuzz as hb
from bidi import algorithm as bidi

from coldopen.video.canvas import Mask
from coldopen.video.fonts import Font, choose_fonts, font_stack

BASELINE = 0.36  # Ems below the middle of a line, which centres capitals.
HEIGHT = 2.0  # Ems of a line's mask: stacked marks reach far beyond the letters.
OVERHANG = 0.25  # Ems of the mask on either side of the line.


@dataclass(frozen=True, slots=True)
class Glyph:
    font: Font
    id: int
    character: int  # The first of the line's characters that it stands for.
    left: float
    right: float
    offset: tuple[float, float]


def is_right_to_left(text: str) -> bool:
    return bool(bidi.get_base_level(text))


def _visual_order(text: str, right_to_left: bool) -> list[tuple[int, int]]:
    """Each character's index and level by Unicode's bidirectional algorithm, from the left."""
    state = bidi.get_empty_storage()
    state |= {"base_level": int(right_to_left), "base_dir": "R" if right_to_left else "L"}
    bidi.get_embedding_levels(text, state)
    for index, character in enumerate(state["chars"]):
        character["index"] = index
        if character["type"] == "BN":  # A joiner would be dropped; as a mark it stays in place.
            character["type"] = character["orig"] = "NSM"
    for step in (
        bidi.explicit_embed_and_overrides,
        bidi.resolve_weak_types,
        bidi.resolve_neutral_types,
        bidi.resolve_implicit_levels,
        bidi.reorder_resolved_levels,
    ):
        step(state, False)
    return [(character["index"], character["level"]) for character in state["chars"]]


@dataclass(frozen=True, slots=True)
class Line:
    glyphs: tuple[Glyph, ...]
    size: float

    @property
    def width(self) -> float:
        return self.glyphs[-1].right if self.glyphs else 0.0

    def extent(self, characters: range) -> tuple[float, float] | None:
        """Where those characters lie. None if they merged into a glyph of earlier ones."""
        own = [glyph for glyph in self.glyphs if glyph.character in characters]
        return (own[0].left, own[-1].right) if own else None

    def mask(self) -> Mask:
        """The line in the middle of a mask."""
        margin, height = OVERHANG * self.size, round(HEIGHT * self.size)
        width = math.ceil(self.width + 2 * margin)
        pen = hb.RasterDraw()
        pen.extents = hb.RasterExtents(0, 0, width, height, 0)
        for glyph in self.glyphs:
            scale, (right, up) = self.size / glyph.font.units, glyph.offset
            at = margin + glyph.left + right, height / 2 - BASELINE * self.size + up
            pen.transform = (scale, 0, 0, scale, *at)
            pen.draw_glyph(glyph.font.shaper, glyph.id)
        image = pen.render()
        return np.frombuffer(image.buffer, np.uint8).reshape(height, -1)[::-1, :width]


@dataclass(frozen=True, slots=True)
class TextStyle:
    size: float  # Pixels to the em.
    weight: int
    language: str
    right_to_left: bool

    def shape(self, text: str) -> Line:
        return Line(tuple(self._glyphs(text)) if text else (), self.size)

    def width(self, text: str) -> float:
        return self.shape(text).width

    def _glyphs(self, text: str) -> Iterator[Glyph]:
        fonts, x = choose_fonts(text, font_stack(self.language, self.weight)), 0.0
        order = _visual_order(text, self.right_to_left)
        for (font, level), run in groupby(order, lambda at: (fonts[at[0]], at[1])):
            indices = [index for index, _ in run]
            buffer = hb.Buffer()
            buffer.add_codepoints([*map(ord, text)], min(indices), len(indices))
            buffer.direction, buffer.language = "rtl" if level % 2 else "ltr", self.language
            buffer.guess_segment_properties()
            hb.shape(font.shaper, buffer)
            scale = self.size / font.units
            for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True):
                offset, left = (place.x_offset * scale, place.y_offset * scale), x
                x += place.x_advance * scale
                yield Glyph(font, info.codepoint, info.cluster, left, x, offset)
