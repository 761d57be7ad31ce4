"""The trailer's sound as bars that scroll past the middle of their box."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from coldopen.audio.decode import FULL_RATE
from coldopen.audio.reader import Samples
from coldopen.video.canvas import OPAQUE, OPAQUE_BITS, WHITE, Box, Colour, Stencil, rounded, yuv_of

PITCH, BAR = 16, 9  # Pixels.
PIXELS_PER_SECOND = 240  # A whole, even number a frame, which the encoder codes as plain motion.
_FADE = 0.22  # Of the box's width, at each end.
_AHEAD_OPACITY = 0.3


class Waveform:
    def __init__(self, samples: Samples, box: Box, colour: Colour) -> None:
        step = FULL_RATE * PITCH // PIXELS_PER_SECOND
        powers = np.add.reduceat((samples**2).sum(axis=0), np.arange(0, samples.shape[1], step))
        levels = np.sqrt(powers / max(np.percentile(powers, 98), 1e-9)).clip(max=1)
        rest = box.width // PITCH  # Bars of silence before and after.
        heights = BAR + np.pad(levels, rest) * (box.height - BAR)
        strip = np.zeros((box.height, len(heights) * PITCH), np.uint8)
        for number, height in enumerate(heights.astype(int).tolist()):
            bar = Box(number * PITCH, (box.height - height) // 2, BAR, height)
            strip[bar.area] = rounded(BAR, height, BAR / 2)
        self._strip = Stencil.of(strip, 0, 0, colour)
        self._origin = rest * PITCH
        heard = replace(box, width=box.width // 4 * 2)
        ahead = replace(heard, x=box.x + heard.width)
        fade = OPAQUE * (np.arange(heard.width) / (_FADE * box.width)).clip(max=1)
        self._halves = (
            (heard, -heard.width, fade.astype(np.int16), self._strip.yuv),
            (ahead, 0, (fade[::-1] * _AHEAD_OPACITY).astype(np.int16), yuv_of(WHITE)),
        )

    def at(self, seconds: float) -> Iterator[Stencil]:
        now, strip = self._origin + round(seconds * PIXELS_PER_SECOND / 2) * 2, self._strip
        for box, offset, fade, yuv in self._halves:
            part = replace(box, x=now + offset, y=0)
            alpha = strip.alpha[part.area] * fade >> OPAQUE_BITS
            chroma_alpha = strip.chroma_alpha[part.halved().area] * fade[::2] >> OPAQUE_BITS
            yield Stencil(box, alpha, chroma_alpha, yuv)
