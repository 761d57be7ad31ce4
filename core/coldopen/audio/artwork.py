"""A show's artwork as a trailer's cover. At its own 3,000 pixels it would outweigh the sound."""

from fractions import Fraction
from io import BytesIO

import av
import numpy as np
from numpy.typing import NDArray

from coldopen.audio.decode import Cover
from coldopen.errors import BadInputError

SIDE = 600
FORMATS = "jpeg_pipe,png_pipe,webp_pipe"
PIXEL_LIMIT = {"max_pixels": str(8000**2)}
_QUALITY = {"qmin": "4", "qmax": "4"}


def decode_picture(picture: bytes) -> av.VideoFrame:
    try:
        options = {"format_whitelist": FORMATS, **PIXEL_LIMIT}
        with av.open(BytesIO(picture), "r", options=options) as file:
            file.streams.video[0].codec_context.options = PIXEL_LIMIT
            return next(file.decode(video=0))
    except (av.FFmpegError, StopIteration) as error:
        raise BadInputError("It is not a JPEG, PNG or WebP picture of a usual size.") from error


def scaled(picture: av.VideoFrame, width: int, height: int) -> NDArray[np.float32]:
    """RGB from 0 to 1. What is transparent is laid on white, as podcast apps show it."""
    method = "AREA" if width < picture.width else "BICUBIC"
    rgba = picture.reformat(width, height, "rgba", interpolation=method).to_ndarray()
    values: NDArray[np.float32] = np.divide(rgba, 255, dtype=np.float32)
    return 1 + (values[..., :3] - 1) * values[..., 3:]


def cover_of(picture: bytes) -> Cover:
    frame = decode_picture(picture)
    scale = min(SIDE / max(frame.width, frame.height), 1)
    encoder = av.VideoCodecContext.create("mjpeg", "w")
    encoder.width, encoder.height = (max(round(n * scale), 1) for n in (frame.width, frame.height))
    encoder.pix_fmt, encoder.time_base, encoder.options = "yuvj420p", Fraction(1), _QUALITY
    pixels = np.rint(255 * scaled(frame, encoder.width, encoder.height)).astype(np.uint8)
    small = av.VideoFrame.from_ndarray(pixels, "rgb24").reformat(format=encoder.pix_fmt)
    packets = encoder.encode(small) + encoder.encode(None)
    return Cover(b"".join(map(bytes, packets)), "mjpeg", encoder.width, encoder.height)
