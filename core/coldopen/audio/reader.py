"""A file's sound as chunks on the one timeline, decoding only the stretches that are wanted.

Seeking lands up to 40 s off in a VBR MP3, and timestamps jump in joined files. So the timeline is
the sum of the packets' decoded lengths, and a stretch is reached by counting packets: once one
packet of a kind has been decoded, the length of every other of that kind is known. A pass
leaves landmarks, from which a later one counts on without reading what lies before them. Only
where a track starts late or has a gap does its container's clock add silence.
"""

import math
from bisect import bisect_right
from collections import deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

import av
import numpy as np
from av.container import InputContainer
from numpy.typing import NDArray

from coldopen.audio.containers import OPTIONS, format_behind_tags
from coldopen.audio.packets import Packet, kind_of
from coldopen.audio.tracks import Clock, episode_tracks
from coldopen.errors import BadInputError
from coldopen.spans import Span

Samples: TypeAlias = NDArray[np.float32]

TICKS_PER_SECOND = 705_600_000  # A multiple of every usual sample rate, so that sums are exact.
CHUNK_SAMPLES = 1 << 18
PRE_ROLL_PACKETS = 48  # Refills MP3's bit reservoir, and lets Opus's predictors settle.
OPENING_PACKETS = 16  # The encoder's delay is trimmed from these, so their lengths are untypical.
LANDMARK_TICKS = 10 * TICKS_PER_SECOND
BARE_FORMATS = ("aac", "mp3")  # Any frame is a start, and timestamps are guessed after a seek.
MAX_READ_ERRORS = 100
EVERYTHING = (Span(0, math.inf),)


@dataclass(frozen=True, slots=True)
class Chunk:
    start: int  # Samples at `rate` since the start of the timeline.
    rate: int
    samples: Samples  # A row a channel.

    @property
    def end(self) -> int:
        return self.start + int(self.samples.shape[1])


@dataclass(frozen=True, slots=True)
class Landmark:
    """A packet whose place on the timeline is known."""

    ticks: int
    position: int  # In the file.
    size: int
    pts: int


@dataclass(frozen=True, slots=True)
class Charted:
    """A file that has been passed over before. Only the parts that are wanted are read."""

    open: Callable[[], IO[bytes]]
    format: str
    landmarks: Sequence[Landmark]  # Of the main track.
    clocked: bool = True  # False where the timeline was made without the container's clock.


Audio: TypeAlias = Path | Charted


class Source:
    """One pass over one of the episode's sound tracks."""

    def __init__(self, open: Callable[[], InputContainer], audio: Audio, track: int) -> None:
        charted = isinstance(audio, Charted) and audio
        self._open, self._track = open, track
        self._known = charted.landmarks if charted and not track else ()
        self._clocked = not charted or charted.clocked
        self._start()

    def _start(self) -> None:
        self.container = self._open()
        self.stream = episode_tracks(self.container)[self._track]
        self.bytes_read = 0  # Of sound alone.
        self.first_offset = 0  # Where in the file the sound starts, after tags and pictures.
        self.offset = 0  # Where the latest packet starts.
        self.damaged_packets = 0
        self.landmarks: list[Landmark] = []
        self._ticks = 0
        self._decoder = self.stream.codec_context
        codec = self._decoder.codec.canonical_name
        self._kind = kind_of(codec)
        if codec == "opus":
            # FFmpeg's own decoder holds samples back across packets, so theirs cannot be counted.
            self._decoder = av.AudioCodecContext.create("libopus", "r")
            self._decoder.options = {"request_sample_fmt": "flt"}
            self._decoder.layout = self.stream.layout
            self._decoder.extradata = self.stream.codec_context.extradata

    @property
    def seconds(self) -> float:
        """How far along the timeline the pass has come."""
        return self._ticks / TICKS_PER_SECOND

    def chunks(self, wanted: Sequence[Span] = EVERYTHING) -> Iterator[Chunk]:
        """Chunks that cover the wanted spans, in order. A damaged packet leaves a gap."""
        fifo = av.AudioFifo()
        start, end, shape = 0, 0, (0, 0, "")
        edges = deque(sorted(span.end for span in wanted))
        for ticks, frame in chain.from_iterable(map(self._frames, self._stretches(wanted))):
            rate = frame.sample_rate
            at = (ticks * rate + TICKS_PER_SECOND // 2) // TICKS_PER_SECOND  # Exact in every pass.
            frame_shape = (rate, frame.layout.nb_channels, frame.format.name)
            if abs(at - end) > 1 or frame_shape != shape:
                yield from _drain(fifo, start)
                fifo, start, end, shape = av.AudioFifo(), at, at, frame_shape
            frame.pts = None
            fifo.write(frame)
            end += frame.samples
            # The end of a span is not kept waiting while the way to the next is counted.
            if end - start >= CHUNK_SAMPLES or (edges and end >= edges[0] * rate):
                while edges and end >= edges[0] * rate:
                    edges.popleft()
                yield from _drain(fifo, start)
                start = end
        yield from _drain(fifo, start)

    def count(self, until: float) -> bool:
        """Pass over the sound up to that time, and tell whether it goes on."""
        deque(self._frames([Span(until, until)]), maxlen=0)
        return self.seconds >= until

    def _landmark_for(self, seconds: float) -> int:
        """The index of the last landmark before that time, or 0 where a jump gains nothing."""
        after = bisect_right(self._known, seconds * TICKS_PER_SECOND, key=lambda mark: mark.ticks)
        return max(after - 1, 0)

    def _stretches(self, wanted: Sequence[Span]) -> list[list[Span]]:
        """The spans in groups, between which there is a landmark to jump to."""
        groups: list[list[Span]] = []
        reached = 0.0
        for span in sorted(wanted):
            if not groups or self._landmark_for(span.start) > self._landmark_for(reached + 1):
                groups.append([])
            groups[-1].append(span)
            reached = max(reached, span.end)
        return groups

    def _packets_for(self, seconds: float, skipped: deque[Packet]) -> Iterator[Packet]:
        """Seeks to one landmark and reads on to the next, which gives the decoder its pre-roll."""
        if not (index := self._landmark_for(seconds)):
            return self._packets()
        before, mark = self._known[index - 1 : index + 1]
        with suppress(av.FFmpegError):
            if self.container.format.name in BARE_FORMATS:
                self.container.seek(before.position, unsupported_byte_offset=True)
            else:
                self.container.seek(before.pts, stream=self.stream)
            for packet in (packets := self._packets()):
                if skipped and (packet.pos, packet.size) == (mark.position, mark.size):
                    self._ticks = mark.ticks
                    return chain([packet], packets)
                if (packet.pos or 0) >= mark.position:
                    break
                skipped.append(packet)
        # Joined files repeat their timestamps, so a seek can land anywhere. Counting cannot.
        skipped.clear()
        self._start()
        return self._packets()

    def _frames(self, wanted: Sequence[Span]) -> Iterator[tuple[int, av.AudioFrame]]:
        ahead = deque(
            (span.start * TICKS_PER_SECOND, span.end * TICKS_PER_SECOND) for span in sorted(wanted)
        )
        lengths: dict[Hashable, int] = {}
        skipped: deque[Packet] = deque(maxlen=PRE_ROLL_PACKETS)
        previous, landmark_due = av.Packet(), 0
        clock = Clock.of(self.container, self.stream) if self._clocked else None
        for number, packet in enumerate(self._packets_for(min(wanted).start, skipped)):
            if clock and packet.pts is not None and (gap := clock.gap(packet.pts, self.seconds)):
                self._ticks += round(gap * TICKS_PER_SECOND)
            while ahead and self._ticks >= ahead[0][1]:
                ahead.popleft()
            if not ahead:
                return
            # The packets of an Ogg page share one position, which only the first can stand for.
            if self._ticks >= landmark_due and packet.pos not in (None, previous.pos):
                mark = Landmark(self._ticks, packet.pos or 0, packet.size, packet.pts or 0)
                self.landmarks.append(mark)
                landmark_due = self._ticks + LANDMARK_TICKS
            trimmed = packet.is_discard or packet.has_sidedata("skip_samples")
            kind = None if trimmed or number < OPENING_PACKETS else self._kind(packet, previous)
            previous = packet
            length = lengths.get(kind, 0)
            if length and self._ticks + length <= ahead[0][0]:
                skipped.append(packet)
                self._ticks += length
                continue
            while skipped:
                with suppress(av.FFmpegError):
                    self._decoder.decode(skipped.popleft())
            start = self._ticks
            try:
                frames = self._decoder.decode(packet)
            except av.FFmpegError:
                self.damaged_packets += bool(length)  # Tags between joined files have no length.
                frames = []
            for frame in frames:
                # After a change of rate, the MP3 decoder labels one more frame with the old one.
                frame.sample_rate = self._decoder.sample_rate
                if self._ticks + TICKS_PER_SECOND > ahead[0][0]:
                    yield self._ticks, frame
                self._ticks += frame.samples * TICKS_PER_SECOND // frame.sample_rate
            if length and not frames:
                self._ticks += length
            elif kind is not None and not length:
                lengths[kind] = self._ticks - start

    def _packets(self) -> Iterator[Packet]:
        for _ in range(MAX_READ_ERRORS):
            # After an error, a new call carries on from where the last one stopped.
            with suppress(av.FFmpegError):
                for packet in self.container.demux(self.stream):
                    if size := packet.size:
                        self.offset = packet.pos or self.offset
                        if not self.bytes_read:
                            self.first_offset = self.offset
                        self.bytes_read += size
                        yield packet
                return


def _drain(fifo: av.AudioFifo, start: int) -> Iterator[Chunk]:
    if (frame := fifo.read()) is None:
        return
    if frame.layout.nb_channels <= 2:
        [frame] = av.AudioResampler("fltp", threads=1).resample(frame)
        samples = frame.to_ndarray()
    else:  # PyAV cannot safely list the planes of eight channels.
        [frame] = av.AudioResampler("flt", threads=1).resample(frame)
        samples = frame.to_ndarray().reshape(frame.samples, -1).T
    floats = samples.astype(np.float32, copy=False)
    if not np.isfinite(floats.sum()):  # One such sample would spread through every filter.
        floats = np.nan_to_num(floats, posinf=0, neginf=0)
    yield Chunk(start, frame.sample_rate, floats)


@contextmanager
def open_source(audio: Audio, track: int = 0) -> Iterator[Source]:
    def open_container() -> InputContainer:
        opened.close()
        # An absolute path cannot be taken for a protocol, as "concat:a.mp3" would be.
        file, format = (
            (opened.enter_context(audio.open()), audio.format)
            if isinstance(audio, Charted)
            else (str(audio.absolute()), format_behind_tags(audio))
        )
        try:
            return opened.enter_context(
                av.open(file, "r", format, container_options=OPTIONS, metadata_errors="replace")
            )
        except av.FFmpegError as error:
            raise BadInputError(
                "This is not an audio or video file, or it is too damaged to open."
            ) from error

    with ExitStack() as opened:
        yield Source(open_container, audio, track)


@contextmanager
def open_tracks(audio: Audio) -> Iterator[list[Source]]:
    """A pass over each track that is heard, the main one first."""
    with open_source(audio) as main, ExitStack() as opened:
        others = range(1, len(episode_tracks(main.container)))
        yield [main, *(opened.enter_context(open_source(audio, track)) for track in others)]
