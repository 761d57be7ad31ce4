"""A whole episode as 16 kHz mono, in stretches of a fixed length that several readers can share.

Each reader decodes its own stretches and counts its way over the others, so that all of them lie
on the one timeline without a seek.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import av
import numpy as np

from coldopen.audio.decode import (
    SPEECH_RATE,
    TOO_LONG,
    UNDECODABLE,
    converted,
    length_of,
    paste,
    stated_seconds,
)
from coldopen.audio.reader import TICKS_PER_SECOND, Chunk, Landmark, Samples, Source, open_tracks
from coldopen.audio.resample import to_mono
from coldopen.audio.tracks import format_of, has_picture
from coldopen.errors import BadInputError, TooLargeError
from coldopen.limits import MAX_EPISODE_SECONDS
from coldopen.spans import Span

STRETCH_SAMPLES = 1 << 21  # 131 s. Reaching one costs the decoding of about another second.
LEAD_SAMPLES = 1 << 15


@dataclass(frozen=True, slots=True)
class Stretch:
    start: int  # In samples since the episode's first.
    with_lead: Samples  # `LEAD_SAMPLES` of what comes before it, then its own.
    last: bool
    format: str
    landmarks: tuple[Landmark, ...]
    warnings: tuple[str, ...]  # About what its reader has met so far.

    @property
    def samples(self) -> Samples:
        return self.with_lead[LEAD_SAMPLES:]

    @property
    def end(self) -> int:
        return self.start + len(self.samples)


def read_stretches(path: Path, first: int = 0, every: int = 1) -> Iterator[Stretch]:
    """The stretches numbered `first`, `first + every` and so on. Damage becomes silence."""
    limit = (MAX_EPISODE_SECONDS + 1) * SPEECH_RATE
    starts = range(first * STRETCH_SAMPLES, limit + 1, every * STRETCH_SAMPLES)
    spans = [
        Span((start - LEAD_SAMPLES) / SPEECH_RATE, (start + STRETCH_SAMPLES) / SPEECH_RATE)
        for start in starts
    ]
    with open_tracks(path) as sources:
        chunks = converted(sources, spans, SPEECH_RATE, to_mono)
        held: list[Chunk] = []
        for start, span in zip(starts, spans, strict=True):
            stop = start + STRETCH_SAMPLES
            held = [chunk for chunk in held if chunk.end > start - LEAD_SAMPLES]
            while not (held and held[-1].end > stop) and (chunk := next(chunks, None)):
                held.append(chunk)
            last = not (held and held[-1].end > stop) and length_of(sources, SPEECH_RATE) <= stop
            end = length_of(sources, SPEECH_RATE) if last else stop
            if not end:
                raise BadInputError(UNDECODABLE)
            if end > limit:
                raise TooLargeError(TOO_LONG)
            if end <= start:
                return
            samples = np.zeros((1, LEAD_SAMPLES + end - start), np.float32)
            for chunk in held:
                paste(chunk, samples, start - LEAD_SAMPLES)
            own = start / SPEECH_RATE * TICKS_PER_SECOND, span.end * TICKS_PER_SECOND
            marks = tuple(m for m in sources[0].landmarks if own[0] <= m.ticks < own[1])
            warnings = tuple(_warnings(sources, path, last))
            yield Stretch(start, samples[0], last, format_of(sources[0].container), marks, warnings)
            if last:
                return


def _warnings(sources: Sequence[Source], path: Path, at_end: bool) -> Iterator[str]:
    longest = max(sources, key=lambda source: source.seconds)
    if at_end and _cut_short(longest, path):
        minutes, seconds = divmod(round(longest.seconds), 60)
        yield f"The file seems to be cut short: its sound stops at {minutes}:{seconds:02}."
    elif any(source.damaged_packets for source in sources):
        yield "Parts of the file are damaged, and were taken as silence."
    if (tracks := len(longest.container.streams.audio)) > len(sources):
        yield (
            f"Of the file's {tracks} sound tracks, those in another language, for commentary or "
            "in an unknown format were left out."
        )


def _cut_short(source: Source, path: Path) -> bool:
    container = source.container.format.name
    if container == "ogg":  # Its length is read from its last page, so it promises nothing.
        return False
    if container == "wav":  # FFmpeg replaces the length that a short WAV file states.
        with path.open("rb") as file:
            promised = int.from_bytes(file.read(8)[4:], "little")
        return path.stat().st_size < promised < 2**31 - 2**16  # Recorders write 2 or 4 GB first.
    stated = stated_seconds(source)
    if not stated:  # A browser's recording states no length, and may be unreadable after damage.
        unread = source.offset < path.stat().st_size * 0.9 - 2**16
        return unread and not has_picture(source.container)
    if container in {"aac", "mp3"}:
        # A length that was only guessed from the file's size promises no more bytes than it has.
        promised_bytes = stated * (source.stream.bit_rate or 0) / 8
        if promised_bytes < path.stat().st_size * 1.01:
            return False
    nearly = stated * 0.99 - 1
    return source.seconds < nearly and not _goes_on_until(source, nearly)


def _goes_on_until(source: Source, seconds: float) -> bool:
    """The stated length may be that of a picture, or another track, which outlasts the sound."""
    if has_picture(source.container) or len(source.container.streams.audio) > 1:
        with suppress(av.FFmpegError):
            source.container.seek(round(seconds * 1e6))
            packets = source.container.demux()
            return any(p.pts and float(p.pts * p.time_base) >= seconds for p in packets)
    return False
