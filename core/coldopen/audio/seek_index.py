"""One pass over an episode, after which it can be drawn, and played or cut anywhere at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import IO

import numpy as np

from coldopen.audio.decode import SPEECH_RATE
from coldopen.audio.reader import Charted, Landmark
from coldopen.audio.stretches import Stretch, read_stretches
from coldopen.cache import SURVEY
from coldopen.storage import Files

STEP_SAMPLES = 256  # A stretch holds a whole number of steps.
MAX_LEVELS = 20_000
FULL_LEVEL = 1000


@dataclass(frozen=True, slots=True)
class Survey:
    duration: float
    format: str
    landmarks: tuple[Landmark, ...]
    levels: tuple[int, ...]  # RMS at even steps, in thousandths of the highest.
    clocked: bool = False  # 0.1.0 left a late start and gaps out of the timeline.

    def waveform(self, points: int) -> list[float]:
        return [*map(float, _levels(np.square(self.levels, dtype=float), points).round(3))]

    def charted(self, open: Callable[[], IO[bytes]]) -> Charted:
        return Charted(open, self.format, self.landmarks, self.clocked)


def _levels(powers: np.ndarray, points: int) -> np.ndarray:
    starts = np.unique(np.arange(points) * len(powers) // points)
    levels = np.sqrt(np.add.reduceat(powers, starts) / np.diff(starts, append=len(powers)))
    return np.asarray(levels / (levels.max() or 1))


class Surveyor:
    """Makes the survey from stretches as they go by, so that transcription's pass serves it too."""

    def __init__(self) -> None:
        self._powers: list[np.ndarray] = []
        self._landmarks: list[Landmark] = []
        self._end = 0

    def add(self, stretch: Stretch) -> Survey | None:
        """The survey, once every stretch has been added."""
        if stretch.start != self._end:
            return None
        self._end = stretch.end
        self._landmarks += stretch.landmarks
        steps = np.pad(stretch.samples, (0, -stretch.end % STEP_SAMPLES)).reshape(-1, STEP_SAMPLES)
        self._powers.append(np.einsum("ns,ns->n", steps, steps).astype(float))
        if not stretch.last:
            return None
        levels = _levels(np.concatenate(self._powers), MAX_LEVELS)
        return Survey(
            duration=round(stretch.end / SPEECH_RATE, 3),
            format=stretch.format,
            landmarks=tuple(self._landmarks),
            levels=tuple((levels * FULL_LEVEL).round().astype(int).tolist()),
            clocked=True,
        )


def survey(path: Path, alive: Callable[[], object]) -> Survey:
    """`alive` is called for every few minutes of sound."""
    surveyor, made = Surveyor(), None
    for stretch in read_stretches(path):
        made = surveyor.add(stretch)
        alive()
    assert made
    return made


def saved_survey(files: Files) -> Survey | None:
    """The episode's survey, if it has one on today's timeline."""
    saved = files.load(SURVEY, Survey)
    return saved if saved and saved.clocked else None
