"""A video's colours, taken from its cover. Only hues are taken, so text always stands out."""

import colorsys
import zlib
from dataclasses import dataclass
from typing import Self

import numpy as np

from coldopen.video.canvas import Colour, Pixels

_HUES = 24
_GREY = 0.03  # The mean chroma under which a cover has no colour to speak of.
_SECOND_HUE_SHARE = 0.12  # Of the main hue's weight.
_LUMINANCE = np.array([0.2126, 0.7152, 0.0722])
# Of background and accent, for a show with no cover: plum, navy, teal, forest, wine and indigo.
_STOCK_HUES = ((0.78, 0.04), (0.61, 0.03), (0.52, 0.11), (0.43, 0.2), (0.95, 0.08), (0.69, 0.46))


def luminance(colour: Colour) -> float:
    """As WCAG defines it for contrast."""
    values = np.array(colour)
    linear = np.where(values <= 0.04045, values / 12.92, ((values + 0.055) / 1.055) ** 2.4)
    return float(linear @ _LUMINANCE)


def _shade(hue: float, saturation: float, brightness: float, least: int = 0) -> Colour:
    """The colour of that luminance. At one HSL lightness, yellow is far brighter than blue."""
    shades = (colorsys.hls_to_rgb(hue, step / 100, saturation) for step in range(least, 101))
    return next(shade for shade in shades if luminance(shade) >= brightness)


@dataclass(frozen=True, slots=True)
class Palette:
    glow: Colour  # The brightest of the background.
    deep: Colour  # The darkest of it, and the spoken word's letters.
    accent: Colour

    @classmethod
    def of_hues(cls, main: float, accent: float, saturation: float = 0.62) -> Self:
        # Dark yellow is mud, so it leans to amber and is greyer.
        if 0.1 < main < 0.22:
            main, saturation = 0.09, saturation / 2
        return cls(
            glow=_shade(main, saturation, 0.055),
            deep=_shade(main, saturation, 0.005),
            accent=_shade(accent, 0.9, 0.48, least=62),  # A darker green or cyan glares.
        )

    @classmethod
    def for_name(cls, name: str) -> Self:
        """The same for all episodes of a show."""
        return cls.of_hues(*_STOCK_HUES[zlib.crc32(name.encode()) % len(_STOCK_HUES)])

    @classmethod
    def of_picture(cls, thumbnail: Pixels) -> Self:
        pixels = thumbnail.reshape(-1, 3)
        chroma = np.ptp(pixels, axis=1)
        if chroma.mean() < _GREY and chroma.max() < 0.5:
            return cls.of_hues(0.6, 0.13, saturation=0.08)
        hues = np.array([colorsys.rgb_to_hsv(*pixel)[0] for pixel in pixels.tolist()])
        offsets = (hues - np.arange(_HUES)[:, np.newaxis] / _HUES + 0.5) % 1 - 0.5
        near = np.abs(offsets) < 1 / _HUES
        # The background takes the hue that covers most; the accent favours vivid ones.
        main, vivid = int((near @ chroma).argmax()), near @ chroma**2
        apart = np.abs((np.arange(_HUES) - main + _HUES // 2) % _HUES - _HUES // 2) > _HUES // 8
        second = int((vivid * apart).argmax())
        accent = second if vivid[second] * apart[second] > _SECOND_HUE_SHARE * vivid[main] else main

        def exact(step: int) -> float:
            return float(step / _HUES + np.average(offsets[step], weights=near[step] * chroma)) % 1

        return cls.of_hues(exact(main), exact(accent))
