"""The trailer's sound as bars that scroll past the middle of their box."""

import numpy as np

from coldopen.audio.decode import FULL_RATE
from coldopen.audio.reader import Samples
from coldopen.video.canvas import WHITE, Box, Colour, Stencil, rounded

PITCH, BAR = 16, 9  # Pixels.
PIXELS_PER_SECOND = 240  # A whole, even number a frame, which the encoder codes as plain motion.
_FADE = 0.22  # Of the box's width, at each end.
_AHEAD_OPACITY = 0.3


class Waveform:
    def __init__(self, samples: Samples, box: Box, colour: Colour) -> None:
        self._box, self._colour, self._half = box, colour, box.width // 4 * 2
        step = FULL_RATE * PITCH // PIXELS_PER_SECOND
        powers = np.add.reduceat((samples**2).sum(axis=0), np.arange(0, samples.shape[1], step))
        levels = np.sqrt(powers / max(np.percentile(powers, 98), 1e-9)).clip(max=1)
        rest = box.width // PITCH  # Bars of silence before and after.
        heights = BAR + np.pad(levels, rest) * (box.height - BAR)
        self._strip = np.zeros((box.height, len(heights) * PITCH), np.uint8)
        for number, height in enumerate(heights.astype(int).tolist()):
            bar = Box(number * PITCH, (box.height - height) // 2, BAR, height)
            self._strip[bar.area] = rounded(BAR, height, BAR / 2)
        self._origin = rest * PITCH
        fade = (np.arange(self._half) / (_FADE * box.width)).clip(max=1)
        self._fade = (fade * 256).astype(np.uint16)

    def at(self, seconds: float) -> list[Stencil]:
        box, half, now = self._box, self._half, self._origin + round(seconds * PIXELS_PER_SECOND)
        heard = (self._strip[:, now - half : now] * self._fade >> 8).astype(np.uint8)
        ahead = (self._strip[:, now : now + half] * self._fade[::-1] >> 8).astype(np.uint8)
        return [
            Stencil(heard, box.x, box.y, self._colour),
            Stencil(ahead, box.x + half, box.y, WHITE, _AHEAD_OPACITY),
        ]
