"""Changing the channels and the rate of decoded chunks, without moving them in time."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import cast

import av
import numpy as np

from coldopen.audio.reader import Chunk, Samples

OPPOSED = -0.5  # The correlation below which one channel is taken to be wired backwards.


def to_frame(samples: Samples, rate: int) -> av.AudioFrame:
    layout = "mono" if len(samples) == 1 else "stereo"
    frame = av.AudioFrame.from_ndarray(np.ascontiguousarray(samples), "fltp", layout)
    frame.sample_rate = rate
    return frame


def joined(frames: Iterable[av.AudioFrame], channels: int) -> Samples:
    """The samples of planar float frames, end to end."""
    parts = [np.empty((channels, 0), np.float32), *(frame.to_ndarray() for frame in frames)]
    return np.concatenate(parts, axis=1, dtype=np.float32)


def correlation(left: Samples, right: Samples) -> float:
    # einsum, unlike a dot product, wakes no BLAS threads beside the recogniser's.
    pairs = ((left, right), (left, left), (right, right))
    both, first, second = (float(np.einsum("i,i", a, b)) for a, b in pairs)
    return both / math.sqrt(first * second) if first and second else 0.0


def to_mono(samples: Samples) -> Samples:
    """The mean of the channels, after turning over any that would cancel the others."""
    if len(samples) == 1:
        return samples
    total: Samples = samples[0]
    for channel in samples[1:]:
        total = total - channel if correlation(total, channel) < OPPOSED else total + channel
    return total[np.newaxis] / np.float32(len(samples))


class _Run:
    """Resamples adjoining chunks onto the grid that starts at time zero."""

    def __init__(self, first: Chunk, rate: int) -> None:
        self._resampler = av.AudioResampler(rate=rate, threads=1)
        self._rate = rate
        self._last = first
        # Silence back to an instant that both rates share gives every pass the same phase.
        self._lead = first.start % (first.rate // math.gcd(first.rate, rate))
        self._at = (first.start - self._lead) * rate // first.rate
        self._start = math.ceil(first.start * rate / first.rate)

    def continues(self, chunk: Chunk) -> bool:
        return (chunk.start, chunk.rate) == (self._last.end, self._last.rate)

    def push(self, chunk: Chunk) -> Chunk:
        samples = np.pad(chunk.samples, ((0, 0), (self._lead, 0))) if self._lead else chunk.samples
        self._lead, self._last = 0, chunk
        return self._place(self._resampler.resample(to_frame(samples, chunk.rate)))

    def flush(self) -> Chunk:
        return self._place(self._resampler.resample(None))

    def _place(self, frames: list[av.AudioFrame]) -> Chunk:
        chunk = Chunk(self._at, self._rate, joined(frames, len(self._last.samples)))
        self._at = chunk.end
        early = max(0, self._start - chunk.start)
        return replace(chunk, start=chunk.start + early, samples=chunk.samples[:, early:])


def resampled(chunks: Iterable[Chunk], rate: int) -> Iterator[Chunk]:
    """The chunks, which all have the same one or two channels, at another rate."""
    run = None
    for chunk in chunks:
        if run and not run.continues(chunk):
            yield run.flush()
            run = None
        run = run or _Run(chunk, rate)
        yield run.push(chunk)
    if run:
        yield run.flush()


def mixed(tracks: Sequence[Iterator[Chunk]]) -> Iterator[Chunk]:
    """The mean of tracks that share a rate and channels. Each is silent in its own gaps."""
    heads = {track: chunk for track in tracks if (chunk := next(track, None))}
    while heads:
        start = min(chunk.start for chunk in heads.values())
        end = min(chunk.end if chunk.start == start else chunk.start for chunk in heads.values())
        due = {track: chunk for track, chunk in heads.items() if chunk.start == start}
        first, *others = due.values()
        length = end - start
        total = sum((chunk.samples[:, :length] for chunk in others), first.samples[:, :length])
        yield replace(first, samples=total / np.float32(len(tracks)))
        for track, chunk in due.items():
            if end < chunk.end:
                heads[track] = Chunk(end, chunk.rate, chunk.samples[:, length:])
            elif following := next(track, None):
                heads[track] = following
            else:
                del heads[track]


def filtered(samples: Samples, rate: int, *filters: str) -> Samples:
    """The samples after a chain of FFmpeg's filters, each written "name=arguments"."""
    frame = to_frame(samples, rate)
    graph = av.filter.Graph()
    graph.threads = 1
    source = graph.add_abuffer(sample_rate=rate, format="fltp", layout=frame.layout.name)
    chain = [graph.add(name, rest) for name, _, rest in (f.partition("=") for f in filters)]
    graph.link_nodes(source, *chain, graph.add("abuffersink")).configure()
    graph.push(frame)
    return joined([cast(av.AudioFrame, graph.pull())], len(samples))
