"""The finished MP3, which meets the loudness target as it decodes, not as it was encoded."""

from fractions import Fraction
from io import BytesIO

import av
from av.stream import Disposition

from coldopen.audio.decode import FULL_RATE, Cover
from coldopen.audio.loudness import lufs, normalised, true_peak
from coldopen.audio.mp3_writer import open_mp3
from coldopen.audio.reader import Samples
from coldopen.audio.resample import joined, to_frame

TARGET_LUFS = -16.0
TOLERANCE_LU = 0.6  # Both limits leave room for meters that differ.
MAX_TRUE_PEAK_DB = -1.2
FIRST_CEILING_DB = -1.8
MAX_ENCODINGS = 6
LAME_LOSS_DB = 0.45  # At our bit rate, LAME scales its input by 0.95.


def master(samples: Samples, tags: dict[str, str], cover: Cover | None) -> bytes:
    aim, ceiling = TARGET_LUFS + LAME_LOSS_DB, FIRST_CEILING_DB
    for _ in range(MAX_ENCODINGS):
        data = _encode(normalised(samples, aim, ceiling), tags, cover)
        with av.open(BytesIO(data), "r", "mp3") as file:
            heard = joined(file.decode(audio=0), len(samples))
        lacking = TARGET_LUFS - lufs(heard)
        excess = true_peak(heard) - MAX_TRUE_PEAK_DB
        if abs(lacking) <= TOLERANCE_LU and excess <= 0:
            break
        aim += min(lacking, 3)
        if excess > 0:
            ceiling -= excess + 0.3
    return data


def _encode(samples: Samples, tags: dict[str, str], cover: Cover | None) -> bytes:
    buffer = BytesIO()
    with open_mp3(buffer, tags) as (file, sound):
        if cover:
            picture = file.add_mux_stream(cover.codec, width=cover.width, height=cover.height)
            picture.disposition = Disposition.attached_pic
            picture.metadata["comment"] = "Cover (front)"
            packet = av.Packet(cover.data)
            packet.stream = picture
            packet.pts, packet.dts, packet.time_base = 0, 0, Fraction(1)
            file.mux(packet)
        file.mux(sound.encode(to_frame(samples, FULL_RATE)))
    return buffer.getvalue()
