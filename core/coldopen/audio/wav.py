"""An episode as a WAV file that is never stored: any of its bytes can be decoded on demand.

A browser seeks in it exactly, which it does not in a VBR MP3, and it plays whatever the codec.
"""

import struct
from collections.abc import Iterator

from coldopen.audio.decode import stream_mono
from coldopen.audio.reader import Audio
from coldopen.spans import to_samples

RATE = 22_050  # Twelve hours stay under 2 GB.
SAMPLE_BYTES = 2
HEADER_BYTES = 44


def size_of(duration: float) -> int:
    return HEADER_BYTES + SAMPLE_BYTES * to_samples(duration, RATE)


def _header(size: int) -> bytes:
    mono_pcm = (1, 1, RATE, RATE * SAMPLE_BYTES, SAMPLE_BYTES, 8 * SAMPLE_BYTES)
    fields = (b"RIFF", size - 8, b"WAVEfmt ", 16, *mono_pcm, b"data", size - HEADER_BYTES)
    return struct.pack("<4sI8sIHHIIHH4sI", *fields)


def read(audio: Audio, duration: float, wanted: range) -> Iterator[bytes]:
    if header := _header(size_of(duration))[wanted.start : wanted.stop]:
        yield header
    if not (remaining := len(wanted) - len(header)):
        return
    first, skip = divmod(max(wanted.start - HEADER_BYTES, 0), SAMPLE_BYTES)
    stop = -(-(wanted.stop - HEADER_BYTES) // SAMPLE_BYTES)
    for block in stream_mono(audio, RATE, first, stop):
        data = (block.clip(-1, 1) * 32767).astype("<i2").tobytes()[skip : skip + remaining]
        skip, remaining = 0, remaining - len(data)
        yield data
