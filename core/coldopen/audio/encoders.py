"""The formats that a trailer's sound is written in."""

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import av
from av.container import OutputContainer
from av.stream import Disposition

from coldopen.audio.decode import FULL_RATE, Cover
from coldopen.audio.mp3_writer import open_mp3
from coldopen.audio.reader import CHUNK_SAMPLES, Samples
from coldopen.audio.resample import to_frame

INDEX_FIRST = {"movflags": "+faststart"}  # A player can start before the download ends.
AAC_BIT_RATE = 192_000
WAV_CODEC = "pcm_s24le"


@dataclass(frozen=True, slots=True)
class Encoder:
    encode: Callable[[Samples, dict[str, str], Cover | None], bytes]
    loss_db: float = 0  # How much quieter the sound decodes.


def _attach(file: OutputContainer, cover: Cover | None) -> None:
    if cover:
        picture = file.add_mux_stream(cover.codec, width=cover.width, height=cover.height)
        picture.disposition = Disposition.attached_pic
        picture.metadata["comment"] = "Cover (front)"
        packet = av.Packet(cover.data)
        packet.stream = picture
        packet.pts, packet.dts, packet.time_base = 0, 0, Fraction(1)
        file.mux(packet)


def _write(file: OutputContainer, sound: av.AudioStream, samples: Samples) -> None:
    frame = to_frame(samples, FULL_RATE)
    frame.pts = 0  # With times, the file can tell a player to skip the encoder's delay.
    file.mux(sound.encode(frame) + sound.encode(None))


def _mp3(samples: Samples, tags: dict[str, str], cover: Cover | None) -> bytes:
    buffer = BytesIO()
    with open_mp3(buffer, tags) as (file, sound):
        _attach(file, cover)
        # In pieces, since the encoder keeps two copies of what it is given.
        for start in range(0, samples.shape[1], CHUNK_SAMPLES):
            file.mux(sound.encode(to_frame(samples[:, start : start + CHUNK_SAMPLES], FULL_RATE)))
    return buffer.getvalue()


def _m4a(samples: Samples, tags: dict[str, str], cover: Cover | None) -> bytes:
    with TemporaryDirectory() as folder:  # FFmpeg moves the index by opening the file again.
        path = Path(folder, "sound.m4a")
        with av.open(path, "w", "ipod", container_options=INDEX_FIRST) as file:
            file.metadata.update(tags)
            sound = file.add_stream("aac", FULL_RATE, {"aac_coder": "fast"}, bit_rate=AAC_BIT_RATE)
            assert isinstance(sound, av.AudioStream)
            _attach(file, cover)
            _write(file, sound, samples)
        return path.read_bytes()


def _wav(samples: Samples, tags: dict[str, str], cover: Cover | None) -> bytes:
    """WAV has no place for a cover."""
    buffer = BytesIO()
    with av.open(buffer, "w", "wav") as file:
        file.metadata.update(tags)
        sound = file.add_stream(WAV_CODEC, FULL_RATE)
        assert isinstance(sound, av.AudioStream)
        _write(file, sound, samples)
    return buffer.getvalue()


MP3 = Encoder(_mp3, loss_db=0.45)  # At our bit rate, LAME scales its input by 0.95.
M4A = Encoder(_m4a)
WAV = Encoder(_wav)


def encoder_for(output: Path) -> Encoder:
    return {".m4a": M4A, ".wav": WAV}.get(output.suffix.lower(), MP3)
