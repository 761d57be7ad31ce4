"""What the pipeline reads from an episode: its facts, and excerpts of it."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path

import numpy as np
from av.stream import Disposition

from coldopen.audio.reader import Audio, Chunk, Samples, Source, open_source, open_tracks
from coldopen.audio.resample import mixed, resampled, to_mono
from coldopen.audio.tracks import episode_tracks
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
        tracks = range(len(episode_tracks(source.container)))
    if not (duration := max(_duration(path, size, track) for track in tracks)):
        raise BadInputError(UNDECODABLE)
    return Media(
        duration=duration,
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


def stated_seconds(source: Source) -> float:
    stream = source.stream
    if stream.duration and stream.time_base:
        return float(stream.duration * stream.time_base)
    return (source.container.duration or 0) / 1e6


def _duration(path: Path, size: int, track: int) -> float:
    """Count as few packets as it takes to tell which side of the limit the episode is on."""
    for seconds in (GLANCE_SECONDS, LONG_LOOK_SECONDS, MAX_EPISODE_SECONDS + 1):
        with open_source(path, track) as source:
            if not source.count(seconds):
                return source.seconds
            passed = max(source.offset - source.first_offset, 1)
            by_size = source.seconds * (size - source.first_offset) / passed
            stated = stated_seconds(source) or by_size
        if max(stated, by_size) <= MAX_EPISODE_SECONDS:
            return stated
        if seconds > GLANCE_SECONDS and min(stated, by_size) > CLEARLY_TOO_LONG_SECONDS:
            break
    raise TooLargeError(TOO_LONG)


def converted(
    sources: Sequence[Source], wanted: Sequence[Span], rate: int, mix: Callable[[Samples], Samples]
) -> Iterator[Chunk]:
    """Chunks of all the tracks together that cover the wanted spans."""
    wide = [Span(s.start - FILTER_MARGIN_SECONDS, s.end + FILTER_MARGIN_SECONDS) for s in wanted]
    tracks = [
        resampled((replace(c, samples=mix(c.samples)) for c in source.chunks(wide)), rate)
        for source in sources
    ]
    return mixed(tracks) if len(tracks) > 1 else tracks[0]


def length_of(sources: Sequence[Source], rate: int) -> int:
    """The samples that have been passed."""
    return math.ceil(max(source.seconds for source in sources) * rate)


def paste(chunk: Chunk, target: Samples, start: int) -> None:
    """Copies what the chunk shares with samples that begin at `start`."""
    first, last = max(start, chunk.start), min(start + target.shape[1], chunk.end)
    if first < last:
        shared = chunk.samples[:, first - chunk.start : last - chunk.start]
        target[:, first - start : last - start] = shared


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


def stream_mono(audio: Audio, rate: int, first: int, stop: int) -> Iterator[Samples]:
    """Exactly the samples from `first` to `stop`, in blocks. What is missing is silence."""
    wanted = [Span(first / rate, stop / rate)]
    end_mark = Chunk(stop, rate, np.zeros((1, 0), np.float32))  # Makes a gap of a missing end.
    with open_tracks(audio) as sources:
        chunks = chain(converted(sources, wanted, rate, to_mono), [end_mark])
        for chunk in _gapless(chunks, first, stop):
            yield chunk.samples[0]


def stream_full_quality(audio: Audio, span: Span) -> Iterator[Chunk]:
    """The span in stereo at `FULL_RATE`, without gaps, cropped to the episode."""
    with open_tracks(audio) as sources:
        chunks = converted(sources, [span], FULL_RATE, _to_stereo)
        yield from _gapless(chunks, to_samples(span.start, FULL_RATE), span.end * FULL_RATE)


def _to_stereo(samples: Samples) -> Samples:
    return samples if len(samples) == 2 else np.repeat(to_mono(samples), 2, axis=0)


def _excerpts(
    audio: Audio, spans: Sequence[Span], rate: int, channels: int, mix: Callable[[Samples], Samples]
) -> list[Samples]:
    bounds = [(to_samples(max(0, s.start), rate), to_samples(s.end, rate)) for s in spans]
    excerpts = [np.zeros((channels, max(0, end - start)), np.float32) for start, end in bounds]
    with open_tracks(audio) as sources:
        for chunk in converted(sources, spans, rate, mix):
            for (start, _), excerpt in zip(bounds, excerpts, strict=True):
                paste(chunk, excerpt, start)
        length = length_of(sources, rate)
    return [e[:, : max(0, length - start)] for (start, _), e in zip(bounds, excerpts, strict=True)]


def read_speech(audio: Audio, spans: Sequence[Span]) -> list[Samples]:
    """Each span as mono samples at `SPEECH_RATE`, cropped to the episode."""
    return [excerpt[0] for excerpt in _excerpts(audio, spans, SPEECH_RATE, 1, to_mono)]


def read_full_quality(audio: Audio, spans: Sequence[Span]) -> list[Samples]:
    """Each span as two rows of samples at `FULL_RATE`, cropped to the episode."""
    return _excerpts(audio, spans, FULL_RATE, 2, _to_stereo)
