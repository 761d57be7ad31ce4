"""What stands still in a video: its background, the cover and the heading."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from coldopen.video.canvas import WHITE, Box, Canvas, Colour, Pixels, Stencil, rounded
from coldopen.video.layouts import Layout, TextBox
from coldopen.video.palette import Palette
from coldopen.video.typesetting import Line, TextStyle, is_right_to_left
from coldopen.video.wrapping import wrap_title

_CORNER = 0.055  # Of the cover's side.
_SHADOW_PIXELS = 44
_TITLE_SCALES = (1, 0.9, 0.8, 0.72)
_LEADING = 1.28
_SHOW_SCALE = 0.62
PLATE_OPACITY = 0.85


@dataclass(frozen=True, slots=True)
class Heading:
    title: str
    show: str
    language: str


def _mixed(under: Pixels | Colour, over: Pixels | Colour, share: Pixels) -> Pixels:
    below, above = np.asarray(under, np.float32), np.asarray(over, np.float32)
    return below + (above - below) * share[..., np.newaxis]


def _grid(box: Box) -> tuple[Pixels, Pixels]:
    x, y = (np.arange(side, dtype=np.float32) for side in (box.width, box.height))
    return x, y[:, np.newaxis]


def stand_in(palette: Palette, box: Box) -> Pixels:
    """For a missing cover: rings that spread like sound."""
    x, y = _grid(box)
    distance = np.hypot(x - 0.3 * box.width, y - 0.7 * box.height)
    tint = np.array([0.2 + 0.62 * part / max(palette.glow) for part in palette.glow], np.float32)
    pixels = _mixed(palette.glow, tint, np.full_like(distance, 0.1))
    for radius, share in ((0.86, 0.14), (0.68, 0.2), (0.5, 0.3), (0.33, 0.5)):
        pixels = _mixed(pixels, tint, share * (radius * box.width - distance).clip(0, 1))
    return _mixed(pixels, palette.accent, (0.17 * box.width - distance).clip(0, 1))


def background(frame: Box, picture: Box, palette: Palette, cover: Pixels | None) -> Canvas:
    """A glow behind the picture's place, and the cover there with its shadow."""
    (x, y), (middle_x, middle_y) = _grid(frame), picture.centre
    reach = 0.55 * max(frame.width, frame.height)
    glow = np.exp(-(((x - middle_x) / reach) ** 2)) * np.exp(-(((y - middle_y) / reach) ** 2))
    across, down = (
        1 / (1 + np.exp(((np.abs(offset) - side / 2) * 3 / _SHADOW_PIXELS).clip(max=30)))
        for offset, side in ((x - middle_x, picture.width), (y - middle_y - 20, picture.height))
    )
    pixels = _mixed(palette.deep, palette.glow, glow * (1 - 0.85 * across * down))
    if cover is not None:
        corners = rounded(picture.width, picture.height, _CORNER * picture.width)
        pixels[picture.area] = _mixed(
            pixels[picture.area], cover, np.divide(corners, 255, dtype=np.float32)
        )
    return Canvas.of(pixels)


def middle_of(line: Line, place: TextBox, right_to_left: bool) -> float:
    """Where the line's middle lies across the frame."""
    slack = 0 if place.centred else (place.box.width - line.width) / 2
    return place.box.centre[0] + (slack if right_to_left else -slack)


def plate(line: Line, x: float, y: float, height: float, palette: Palette) -> Stencil:
    """Keeps a line legible on any picture."""
    mask = rounded(round(line.width + 0.6 * line.size), round(height), 0.22 * line.size)
    return Stencil.around(mask, x, y, palette.deep, PLATE_OPACITY)


def heading_stencils(heading: Heading, layout: Layout, palette: Palette) -> Iterator[Stencil]:
    """The show's name over the title, which shrinks and then is cut short to fit."""
    place, box = layout.heading, layout.heading.box
    right_to_left = is_right_to_left(heading.title or heading.show)
    style = TextStyle(place.size, 650, heading.language, right_to_left)
    rows: list[tuple[Line, Colour]] = []
    if heading.show:
        small = max(place.size * _SHOW_SCALE, 30)
        own = replace(style, size=small, right_to_left=is_right_to_left(heading.show))
        [name], _ = wrap_title(heading.show, own, box.width, 1)
        rows.append((own.shape(name), palette.accent))
    room = box.height - sum(line.size * _LEADING for line, _ in rows)
    for scale in _TITLE_SCALES:
        style = replace(style, size=place.size * scale)
        most = int(room / (style.size * _LEADING))
        lines, whole = wrap_title(heading.title, style, box.width, most)
        if whole:
            break
    rows += [(style.shape(text), WHITE) for text in lines]
    top = box.centre[1] - sum(line.size * _LEADING for line, _ in rows) / 2
    for line, colour in rows:
        height = line.size * _LEADING
        x, y = middle_of(line, place, right_to_left), top + height / 2
        if layout.overlaid:
            yield plate(line, x, y, height, palette)
        yield Stencil.around(line.mask(), x, y, colour)
        top += height
