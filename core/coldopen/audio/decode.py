"""What the pipeline reads from an episode: its facts, its speech, and excerpts of it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
from av.stream import Disposition

from coldopen.audio.reader import EVERYTHING, Audio, Chunk, Samples, Source, open_source
from coldopen.audio.resample import resampled, to_mono
from coldopen.errors import BadInputError, TooLargeError
from coldopen.limits import MAX_EPISODE_BYTES, MAX_EPISODE_SECONDS
from coldopen.spans import Span, to_samples

SPEECH_RATE = 16_000
FULL_RATE = 44_100
KEPT_TAGS = ("album", "album_artist", "artist", "copyright", "date", "genre", "publisher")
COVER_CODECS = ("mjpeg", "png")  # What podcast players show.
FILTER_MARGIN_SECONDS = 0.05  # The resampler needs sound on both sides of an excerpt.
GLANCE_SECONDS = 60
LONG_LOOK_SECONDS = 1800
CLEARLY_TOO_LONG_SECONDS = MAX_EPISODE_SECONDS * 1.05
TOO_LONG = f"This episode is longer than the limit of {MAX_EPISODE_SECONDS // 3600} hours."
UNDECODABLE = "None of this file's sound could be decoded."


@dataclass(frozen=True, slots=True)
class Cover:
    data: bytes = field(repr=False)
    codec: str
    width: int
    height: int


@dataclass(frozen=True, slots=True)
class Media:
    duration: float | None = None  # An estimate, good for showing progress.
    title: str | None = None
    tags: dict[str, str] = field(default_factory=dict)  # Those that hold for a trailer too.
    cover: Cover | None = None


def probe(path: Path) -> Media:
    """Describe an episode, or refuse it, without decoding it."""
    if not path.is_file():
        raise BadInputError(f"There is no file at {path}.")
    size = path.stat().st_size
    if size == 0:
        raise BadInputError("This file is empty.")
    if size > MAX_EPISODE_BYTES:
        raise TooLargeError(f"This file is over the limit of {MAX_EPISODE_BYTES // 1000**3} GB.")
    with open_source(path) as source:
        # Ogg keeps its tags on the stream. Elsewhere a stream's title names the track.
        on_stream = source.stream.metadata if source.container.format.name == "ogg" else {}
        found = on_stream | source.container.metadata
        tags = {name.lower(): value.strip() for name, value in found.items()}
        cover = _cover(source)
    return Media(
        duration=_duration(path, size),
        title=tags.get("title") or None,
        tags={name: tags[name] for name in KEPT_TAGS if tags.get(name)},
        cover=cover,
    )


def _cover(source: Source) -> Cover | None:
    pictures = [
        stream
        for stream in source.container.streams.video
        if stream.disposition & Disposition.attached_pic
        and stream.codec_context is not None
        and stream.codec_context.name in COVER_CODECS
        and stream.width
    ]
    if not pictures:
        return None
    front = next((s for s in pictures if s.metadata.get("comment") == "Cover (front)"), pictures[0])
    data = bytes(next(source.container.demux(front)))
    return Cover(data, front.codec_context.name, front.width, front.height)


def _stated_seconds(source: Source) -> float:
    stream = source.stream
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (source.container.duration or 0) / 1e6


def _duration(path: Path, size: int) -> float:
    """Count as few packets as it takes to tell which side of the limit the episode is on."""
    for seconds in (GLANCE_SECONDS, LONG_LOOK_SECONDS, MAX_EPISODE_SECONDS + 1):
        with open_source(path) as source:
            if not source.count(seconds):
                if not source.seconds:
                    raise BadInputError(UNDECODABLE)
                return source.seconds
            passed = max(source.offset - source.first_offset, 1)
            by_size = source.seconds * (size - source.first_offset) / passed
            stated = _stated_seconds(source) or by_size
        if max(stated, by_size) <= MAX_EPISODE_SECONDS:
            return stated
        if seconds > GLANCE_SECONDS and min(stated, by_size) > CLEARLY_TOO_LONG_SECONDS:
            break
    raise TooLargeError(TOO_LONG)


def _converted(
    source: Source, wanted: Sequence[Span], rate: int, mix: Callable[[Samples], Samples]
) -> Iterator[Chunk]:
    return resampled((replace(c, samples=mix(c.samples)) for c in source.chunks(wanted)), rate)


def _with_margin(span: Span) -> Span:
    return Span(span.start - FILTER_MARGIN_SECONDS, span.end + FILTER_MARGIN_SECONDS)


def _gapless(chunks: Iterable[Chunk], first: int = 0, stop: float = math.inf) -> Iterator[Chunk]:
    """The chunks cropped to those samples. Damage becomes silence, so that times still hold."""
    done = first
    for chunk in chunks:
        start, end = (int(min(edge, stop)) for edge in (chunk.start, chunk.end))
        while done < start:
            silence = np.zeros((len(chunk.samples), min(start - done, chunk.rate)), np.float32)
            yield Chunk(done, chunk.rate, silence)
            done += silence.shape[1]
        if done < end:
            yield Chunk(done, chunk.rate, chunk.samples[:, done - chunk.start : end - chunk.start])
            done = end


def within_limit(chunks: Iterable[Chunk]) -> Iterator[Chunk]:
    """Refuses an episode that turns out longer than it claimed to be."""
    for chunk in chunks:
        if chunk.end > (MAX_EPISODE_SECONDS + 1) * chunk.rate:
            raise TooLargeError(TOO_LONG)
        yield chunk


class SpeechAudio:
    """A whole episode as blocks of 16 kHz mono. `warnings` is filled when the last is read."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.warnings: tuple[str, ...] = ()

    def __iter__(self) -> Iterator[Samples]:
        done = 0
        with open_source(self.path) as source:
            chunks = within_limit(_converted(source, EVERYTHING, SPEECH_RATE, to_mono))
            for chunk in _gapless(chunks):
                yield chunk.samples[0]
                done = chunk.end
            if not done:
                raise BadInputError(UNDECODABLE)
            self.warnings = tuple(_warnings(source, self.path))


def stream_mono(audio: Audio, rate: int, first: int, stop: int) -> Iterator[Samples]:
    """Exactly the samples from `first` to `stop`, in blocks. What is missing is silence."""
    wanted = [_with_margin(Span(first / rate, stop / rate))]
    end_mark = Chunk(stop, rate, np.zeros((1, 0), np.float32))  # Makes a gap of a missing end.
    with open_source(audio) as source:
        chunks = chain(_converted(source, wanted, rate, to_mono), [end_mark])
        for chunk in _gapless(chunks, first, stop):
            yield chunk.samples[0]


def stream_full_quality(audio: Audio, span: Span) -> Iterator[Chunk]:
    """The span in stereo at `FULL_RATE`, without gaps, cropped to the episode."""
    with open_source(audio) as source:
        chunks = _converted(source, [_with_margin(span)], FULL_RATE, _to_stereo)
        yield from _gapless(chunks, to_samples(span.start, FULL_RATE), span.end * FULL_RATE)


def _warnings(source: Source, path: Path) -> Iterator[str]:
    if _cut_short(source, path):
        minutes, seconds = divmod(round(source.seconds), 60)
        yield f"The file seems to be cut short: its sound stops at {minutes}:{seconds:02}."
    elif source.damaged_packets:
        yield "Parts of the file are damaged, and were taken as silence."


def _cut_short(source: Source, path: Path) -> bool:
    container = source.container.format.name
    if container == "ogg":  # Its length is read from its last page, so it promises nothing.
        return False
    if container == "wav":  # FFmpeg replaces the length that a short WAV file states.
        with path.open("rb") as file:
            promised = int.from_bytes(file.read(8)[4:], "little")
        return path.stat().st_size < promised < 2**31 - 2**16  # Recorders write 2 or 4 GB first.
    stated = _stated_seconds(source)
    if not stated:  # A browser's recording states no length, and may be unreadable after damage.
        return source.offset < path.stat().st_size * 0.9 - 2**16
    if container in {"aac", "mp3"}:
        # A length that was only guessed from the file's size promises no more bytes than it has.
        promised_bytes = stated * (source.stream.bit_rate or 0) / 8
        if promised_bytes < path.stat().st_size * 1.01:
            return False
    return source.seconds < stated * 0.99 - 1


def _to_stereo(samples: Samples) -> Samples:
    return samples if len(samples) == 2 else np.repeat(to_mono(samples), 2, axis=0)


def _excerpts(
    audio: Audio, spans: Sequence[Span], rate: int, channels: int, mix: Callable[[Samples], Samples]
) -> list[Samples]:
    bounds = [(to_samples(max(0, s.start), rate), to_samples(s.end, rate)) for s in spans]
    wanted = [_with_margin(span) for span in spans]
    excerpts = [np.zeros((channels, max(0, end - start)), np.float32) for start, end in bounds]
    with open_source(audio) as source:
        for chunk in _converted(source, wanted, rate, mix):
            for (start, end), excerpt in zip(bounds, excerpts, strict=True):
                first, last = max(start, chunk.start), min(end, chunk.end)
                if first < last:
                    shared = chunk.samples[:, first - chunk.start : last - chunk.start]
                    excerpt[:, first - start : last - start] = shared
        length = math.ceil(source.seconds * rate)
    return [e[:, : max(0, length - start)] for (start, _), e in zip(bounds, excerpts, strict=True)]


def read_speech(path: Path, spans: Sequence[Span]) -> list[Samples]:
    """The samples that `SpeechAudio` gives for each span, cropped to the episode."""
    return [excerpt[0] for excerpt in _excerpts(path, spans, SPEECH_RATE, 1, to_mono)]


def read_full_quality(audio: Audio, spans: Sequence[Span]) -> list[Samples]:
    """Each span as two rows of samples at `FULL_RATE`, cropped to the episode."""
    return _excerpts(audio, spans, FULL_RATE, 2, _to_stereo)
