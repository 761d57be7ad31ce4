"""The finished sound, which meets the loudness target as it decodes, not as it was encoded."""

from io import BytesIO
from itertools import chain

import av

from coldopen.audio.decode import Cover
from coldopen.audio.encoders import MP3, Encoder
from coldopen.audio.loudness import lufs, normalised, true_peak
from coldopen.audio.reader import CHUNK_SAMPLES, Samples
from coldopen.audio.resample import joined

TARGET_LUFS = -16.0
TOLERANCE_LU = 0.6  # Both limits leave room for meters that differ.
MAX_TRUE_PEAK_DB = -1.2
FIRST_CEILING_DB = -1.8
MAX_ENCODINGS = 6


def master(
    samples: Samples, tags: dict[str, str], cover: Cover | None, encoder: Encoder = MP3
) -> bytes:
    aim, ceiling = TARGET_LUFS + encoder.loss_db, FIRST_CEILING_DB
    for _ in range(MAX_ENCODINGS):
        data = encoder.encode(normalised(samples, aim, ceiling), tags, cover)
        with av.open(BytesIO(data), "r") as file:
            # In long frames, since each costs as much to turn into an array as to decode.
            convert = av.AudioResampler("fltp", frame_size=CHUNK_SAMPLES, threads=1).resample
            decoded = chain(file.decode(audio=0), [None])
            heard = joined(chain.from_iterable(map(convert, decoded)), len(samples))
        lacking = TARGET_LUFS - lufs(heard)
        excess = true_peak(heard) - MAX_TRUE_PEAK_DB
        if abs(lacking) <= TOLERANCE_LU and excess <= 0:
            break
        aim += min(lacking, 3)
        if excess > 0:
            ceiling -= excess + 0.3
    return data
