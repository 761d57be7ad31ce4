"""A video episode's own picture, cut as its sound was."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from fractions import Fraction
from statistics import median
from typing import cast

import av
import numpy as np
from av.stream import Disposition

from coldopen.audio.artwork import PIXEL_LIMIT
from coldopen.audio.reader import Audio, Source, open_source
from coldopen.edit_list import Trailer
from coldopen.spans import Span
from coldopen.video.canvas import Box, Canvas

RUN_ON_SECONDS = 0.6  # The picture goes on through the pause between two clips.
_SEEK_BACK_SECONDS = (0, 2, 10, 60)  # A transport stream's seek does not look for a key frame.
_TURNS = {90: ["transpose=cclock"], 180: ["hflip=", "vflip="], 270: ["transpose=clock"]}


@dataclass(frozen=True, slots=True)
class Shot:
    shown: Span  # On the trailer's timeline.
    shift: float  # What to add for the episode's.


def shots_of(trailer: Trailer) -> list[Shot]:
    """One for each clip. The captions are the clips' words, moved to where they are heard."""
    heard, shots = iter(trailer.captions.words), list[Shot]()
    for clip in trailer.edit.clips:
        moved = [next(heard) for _ in clip.words]
        pairs = zip(clip.words, moved, strict=True)
        shift = median(d for a, b in pairs for d in (a.start - b.start, a.end - b.end))
        start = moved[0].start - RUN_ON_SECONDS
        if shots and start < (last := shots[-1]).shown.end:
            start = (start + last.shown.end) / 2
            shots[-1] = Shot(Span(last.shown.start, start), last.shift)
        shots.append(Shot(Span(start, moved[-1].end + RUN_ON_SECONDS), shift))
    return shots


class Footage:
    """Raises `StopIteration` if no frame of the stream can be decoded."""

    def __init__(self, source: Source, stream: av.VideoStream) -> None:
        self._container, self._stream = source.container, stream
        stream.codec_context.options = PIXEL_LIMIT
        stream.thread_type = "AUTO"
        self.rate = Fraction(stream.guessed_rate or 0)
        sound = source.stream
        # The timeline starts with the first sample of sound, whatever the file's clock says then.
        self._zero = float((sound.start_time or 0) * (sound.time_base or 0))
        self.first = first = next(self._decoded())
        self._turn = round(first.rotation) % 360
        ratio = first.width / first.height * float(stream.sample_aspect_ratio or 1)
        self.ratio = 1 / ratio if self._turn % 180 else ratio

    def _decoded(self) -> Iterator[av.VideoFrame]:
        with suppress(av.FFmpegError):
            for packet in self._container.demux(self._stream):
                with suppress(av.FFmpegError):  # A damaged frame leaves the one before it showing.
                    yield from (frame for frame in packet.decode() if frame.pts is not None)

    def _from(self, time: float) -> tuple[av.VideoFrame, Iterator[av.VideoFrame]]:
        """A frame at or before that time on the file's clock, and those after it."""
        frame, frames = self.first, iter(list[av.VideoFrame]())
        for back in _SEEK_BACK_SECONDS:
            with suppress(av.FFmpegError):
                self._container.seek(round(max(time - back, 0) * av.time_base))
            frames = self._decoded()
            if found := next(frames, None):
                frame = found
                if frame.time <= max(time, self.first.time):
                    break
        return frame, frames

    def still(self, seconds: float) -> av.VideoFrame:
        """A frame from near that time of the episode."""
        return self._from(self._zero + seconds)[0]

    def play(self, times: list[float], box: Box) -> Iterator[Canvas]:
        """The picture at each of the episode's times, which rise, at the size of the box."""
        frame, frames = self._from(self._zero + times[0])
        following, shown, fitter = next(frames, None), None, _Fitter(box, self._turn)
        for time in times:
            while following and following.time <= self._zero + time + 0.001:
                frame, following, shown = following, next(frames, None), None
            yield (shown := shown or fitter.fit(frame))


class _Fitter:
    """Scales frames, turns a phone's upright, and brings their colours to BT.709."""

    def __init__(self, box: Box, turn: int) -> None:
        size = f"{box.height}:{box.width}" if turn % 180 else f"{box.width}:{box.height}"
        scale = f"scale={size}:flags=bilinear:out_color_matrix=bt709:out_range=tv"
        self._filters = [scale, "format=yuv420p", *_TURNS.get(turn, [])]
        self._graphs: dict[tuple[int, int, str], av.filter.Graph] = {}

    def fit(self, frame: av.VideoFrame) -> Canvas:
        if frame.colorspace == 2 and min(frame.width, frame.height) >= 720:
            frame.colorspace = 1  # Players take unlabelled HD for BT.709; FFmpeg for BT.601.
        kind = frame.width, frame.height, frame.format.name
        if not (graph := self._graphs.get(kind)):
            graph = self._graphs[kind] = av.filter.Graph()
            graph.threads = 1
            source = graph.add(
                "buffer",
                video_size=f"{frame.width}x{frame.height}",
                pix_fmt=frame.format.name,
                time_base=str(frame.time_base),
                colorspace=str(frame.colorspace),
                range=str(frame.color_range),
            )
            steps = (step.partition("=") for step in self._filters)
            chain = [graph.add(name, rest or None) for name, _, rest in steps]
            graph.link_nodes(source, *chain, graph.add("buffersink")).configure()
        graph.push(frame)
        return Canvas(cast(av.VideoFrame, graph.pull()).to_ndarray().astype(np.uint8, copy=False))


@contextmanager
def open_footage(episode: Audio | None) -> Iterator[Footage | None]:
    """None for an episode that has no moving picture."""
    if episode is None:
        yield None
        return
    with open_source(episode) as source:
        footage = None
        stills = Disposition.attached_pic | Disposition.timed_thumbnails
        for stream in source.container.streams.video:
            if stream.codec_context is not None and not stream.disposition & stills:
                with suppress(StopIteration):
                    footage = Footage(source, stream)
                break
        yield footage
