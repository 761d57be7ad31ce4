"""Speech packed into Whisper's 30-second windows, with long pauses left out."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float32]

RATE = 16_000
FRAME_SAMPLES = 512  # The voice detector's step.
FRAME_SECONDS = FRAME_SAMPLES / RATE
WINDOW_SAMPLES = 30 * RATE
WINDOW_FRAMES = WINDOW_SAMPLES // FRAME_SAMPLES
PHRASE_FRAMES = 140

VOICED = 0.35  # The detector's score from which a frame counts as speech.
MARGIN_FRAMES = 10  # Kept on both sides of speech: the detector misses soft beginnings and ends.
CUT_SEARCH_FRAMES = 220  # A full window ends at the longest pause of its last seven seconds.


class Frame(NamedTuple):
    position: int  # In frames since the episode's first sample.
    samples: Floats
    voice: float


@dataclass(frozen=True)
class Window:
    """Each array has one row a frame."""

    positions: NDArray[np.int64]
    samples: Floats
    voice: Floats

    def __len__(self) -> int:
        return len(self.positions)

    def __getitem__(self, frames: slice | NDArray[np.bool_]) -> "Window":
        return Window(self.positions[frames], self.samples[frames], self.voice[frames])

    @property
    def voiced(self) -> NDArray[np.bool_]:
        return self.voice >= VOICED

    @property
    def speech_seconds(self) -> float:
        return float(self.voiced.sum()) * FRAME_SECONDS

    @property
    def audio(self) -> Floats:
        return amplified(self.samples.ravel())

    def longest_pause(self, first: int, last: int) -> int:
        """The best frame from `first` to `last` at which to split the window."""
        voiced = first + np.flatnonzero(self.voiced[first:last])
        edges = np.concatenate([[first], voiced, [last - 1]])
        # Time on the episode's timeline, so that what was left out counts.
        gaps = np.diff(self.positions[edges])
        best = len(gaps) - 1 - int(gaps[::-1].argmax())
        if gaps[best] > 2:
            return int(edges[best] + edges[best + 1] + 1) // 2
        power = np.square(self.samples[first:last]).mean(axis=1)
        return first + 1 + int(np.convolve(power, np.ones(3), "valid").argmin())

    def phrases(self) -> list[slice]:
        """The window cut at its clearest pauses, into parts of a few seconds."""

        def cut(first: int, stop: int) -> list[slice]:
            if stop - first <= PHRASE_FRAMES:
                return [slice(first, stop)]
            middle = self.longest_pause(first + PHRASE_FRAMES // 4, stop - PHRASE_FRAMES // 4)
            return cut(first, middle) + cut(middle, stop)

        return cut(0, len(self))


def frames_of(audio: Floats, voice: Floats, first: int = 0) -> Iterator[Frame]:
    """Audio that begins at position `first`, with the detector's scores."""
    rows = np.pad(audio, (0, -len(audio) % FRAME_SAMPLES)).reshape(-1, FRAME_SAMPLES)
    return map(Frame, count(first), rows, voice.tolist())


def amplified(audio: Floats) -> Floats:
    """Quiet audio at an ordinary level, since both models go deaf to a faint voice."""
    level = float(np.percentile(np.abs(audio[::16]), 99))
    return audio * np.float32(0.1 / max(level, 1e-5)) if level < 0.1 else audio


def pack(frames: Iterable[Frame]) -> Iterator[Window]:
    held: list[Frame] = []
    for frame in _near_speech(frames):
        held.append(frame)
        if len(held) == WINDOW_FRAMES:
            window = _window(held)
            cut = window.longest_pause(WINDOW_FRAMES - CUT_SEARCH_FRAMES, WINDOW_FRAMES)
            yield window[:cut]
            del held[:cut]
    if any(frame.voice >= VOICED for frame in held):
        yield _window(held)


def _window(frames: list[Frame]) -> Window:
    positions, samples, voice = zip(*frames, strict=True)
    return Window(np.array(positions), np.array(samples), np.array(voice, np.float32))


def _near_speech(frames: Iterable[Frame]) -> Iterator[Frame]:
    before: deque[Frame] = deque(maxlen=MARGIN_FRAMES)
    after = 0
    for frame in frames:
        if frame.voice >= VOICED:
            yield from before
            before.clear()
            after = MARGIN_FRAMES + 1
        if after:
            after -= 1
            yield frame
        else:
            before.append(frame)
