"""A show's artwork as a trailer's cover. At its own 3,000 pixels it would outweigh the sound."""

from fractions import Fraction
from io import BytesIO

import av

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


def cover_of(picture: bytes) -> Cover:
    frame = decode_picture(picture)
    scale = min(SIDE / max(frame.width, frame.height), 1)
    encoder = av.VideoCodecContext.create("mjpeg", "w")
    encoder.width, encoder.height = (max(round(n * scale), 1) for n in (frame.width, frame.height))
    encoder.pix_fmt, encoder.time_base, encoder.options = "yuvj420p", Fraction(1), _QUALITY
    small = frame.reformat(encoder.width, encoder.height, encoder.pix_fmt, interpolation="AREA")
    packets = encoder.encode(small) + encoder.encode(None)
    return Cover(b"".join(map(bytes, packets)), "mjpeg", encoder.width, encoder.height)
