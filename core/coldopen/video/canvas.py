"""A frame as the encoder takes it, in YUV 4:2:0, and flat shapes painted onto it.

Converting each frame from RGB would cost as much as encoding it.
"""

from dataclasses import dataclass
from typing import Self, TypeAlias

import av
import numpy as np
from numpy.typing import NDArray

Mask: TypeAlias = NDArray[np.uint8]  # Coverage, from 0 to 255.
Pixels: TypeAlias = NDArray[np.float32]  # Rows of red, green and blue, from 0 to 1.
Colour: TypeAlias = tuple[float, float, float]

WHITE: Colour = (1, 1, 1)
# BT.709 in the limited range, which players assume for HD.
_TO_YUV = np.array(
    [[46.559, 156.629, 15.812], [-25.664, -86.336, 112], [112, -101.730, -10.270]], np.float32
)
_BLACK_YUV = np.array([16, 128, 128], np.float32)
OPAQUE_BITS = 7  # So that a difference times an opacity fits 16 bits.
OPAQUE = 1 << OPAQUE_BITS


@dataclass(frozen=True, slots=True)
class Box:
    x: int
    y: int
    width: int
    height: int

    @property
    def centre(self) -> tuple[float, float]:
        return self.x + self.width / 2, self.y + self.height / 2

    @property
    def area(self) -> tuple[slice, slice]:
        return slice(self.y, self.y + self.height), slice(self.x, self.x + self.width)

    def halved(self) -> "Box":
        return Box(self.x // 2, self.y // 2, self.width // 2, self.height // 2)

    def fit(self, ratio: float) -> "Box":
        """The largest box of that width to height in the middle of this one, on even pixels."""
        width, height = min(self.width, self.height * ratio), min(self.height, self.width / ratio)
        width, height = (max(round(side / 2), 1) * 2 for side in (width, height))
        left, top = (self.width - width) // 4 * 2, (self.height - height) // 4 * 2
        return Box(self.x + left, self.y + top, width, height)


def rounded(width: int, height: int, radius: float) -> Mask:
    """A rectangle with round corners."""
    radius = min(radius, width / 2, height / 2)
    x, y = (np.abs(np.arange(n, dtype=np.float32) + 0.5 - n / 2) - n / 2 for n in (width, height))
    outside = np.hypot((x + radius).clip(min=0), (y + radius).clip(min=0)[:, np.newaxis]) - radius
    mask: Mask = ((0.5 - outside).clip(0, 1) * 255).astype(np.uint8)
    return mask


def yuv_of(colour: Colour) -> tuple[int, ...]:
    return tuple(round(value) for value in _TO_YUV @ np.array(colour) + _BLACK_YUV)


def _quartered(plane: NDArray[np.int16]) -> NDArray[np.int16]:
    rows = plane[::2] + plane[1::2]
    means: NDArray[np.int16] = (rows[:, ::2] + rows[:, 1::2] + 2) >> 2
    return means


@dataclass(frozen=True, slots=True, eq=False)
class Stencil:
    """A shape of one colour, at its place in the frame."""

    box: Box
    alpha: NDArray[np.int16]  # From 0 to `OPAQUE`.
    chroma_alpha: NDArray[np.int16]  # The same at half the size.
    yuv: tuple[int, ...]

    @classmethod
    def of(cls, mask: Mask, x: int, y: int, colour: Colour, opacity: float = 1) -> Self:
        height, width = mask.shape
        margins = (y % 2, (y + height) % 2), (x % 2, (x + width) % 2)
        alpha = (np.pad(mask, margins) * np.float32(opacity * OPAQUE / 255) + 0.5).astype(np.int16)
        box = Box(x - x % 2, y - y % 2, alpha.shape[1], alpha.shape[0])
        return cls(box, alpha, _quartered(alpha), yuv_of(colour))

    @classmethod
    def around(cls, mask: Mask, x: float, y: float, colour: Colour, opacity: float = 1) -> Self:
        height, width = mask.shape
        return cls.of(mask, round(x - width / 2), round(y - height / 2), colour, opacity)


class Canvas:
    def __init__(self, data: NDArray[np.uint8]) -> None:
        """The rows of Y, then all of U and all of V."""
        self.data = data
        height, width = len(data) * 2 // 3, data.shape[1]
        self.planes = (data[:height], *data[height:].reshape(2, height // 2, width // 2))

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        yuv = np.einsum("yxc,pc->pyx", pixels, _TO_YUV) + _BLACK_YUV[:, np.newaxis, np.newaxis]
        y, u, v = yuv.round().astype(np.int16)
        data = np.concatenate([y.ravel(), _quartered(u).ravel(), _quartered(v).ravel()])
        return cls(data.astype(np.uint8).reshape(-1, y.shape[1]))

    def copy(self) -> "Canvas":
        return Canvas(self.data.copy())

    def _parts(self, box: Box) -> list[NDArray[np.uint8]]:
        boxes = box, box.halved(), box.halved()
        return [plane[box.area] for plane, box in zip(self.planes, boxes, strict=True)]

    def paint(self, stencil: Stencil) -> None:
        alphas = stencil.alpha, stencil.chroma_alpha, stencil.chroma_alpha
        for part, alpha, value in zip(self._parts(stencil.box), alphas, stencil.yuv, strict=True):
            change = np.subtract(value, part, dtype=np.int16)
            change *= alpha
            change += OPAQUE // 2
            change >>= OPAQUE_BITS
            part += change.astype(np.uint8)  # A negative change wraps round to the right sum.

    def paste(self, other: "Canvas", box: Box) -> None:
        for part, plane in zip(self._parts(box), other.planes, strict=True):
            part[:] = plane

    def restore(self, original: "Canvas", box: Box) -> None:
        for part, before in zip(self._parts(box), original._parts(box), strict=True):
            part[:] = before

    def frame(self) -> av.VideoFrame:
        return av.VideoFrame.from_numpy_buffer(self.data, "yuv420p")
