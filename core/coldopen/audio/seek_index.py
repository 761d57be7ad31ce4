"""One pass over an episode, after which it can be drawn, and played or cut anywhere at once."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from coldopen.audio.decode import UNDECODABLE, within_limit
from coldopen.audio.reader import Landmark, open_source
from coldopen.errors import BadInputError
from coldopen.limits import MAX_EPISODE_SECONDS

STEPS_A_SECOND = 10
MAX_LEVELS = 20_000
FULL_LEVEL = 1000
_STRIDE = 7  # Every seventh sample gives a tenth of a second's power well enough to draw.


@dataclass(frozen=True, slots=True)
class Survey:
    duration: float
    format: str
    landmarks: tuple[Landmark, ...]
    levels: tuple[int, ...]  # RMS at even steps, in thousandths of the highest.

    def waveform(self, points: int) -> list[float]:
        return [*map(float, _levels(np.square(self.levels, dtype=float), points).round(3))]


def _levels(powers: np.ndarray, points: int) -> np.ndarray:
    starts = np.unique(np.arange(points) * len(powers) // points)
    levels = np.sqrt(np.add.reduceat(powers, starts) / np.diff(starts, append=len(powers)))
    return np.asarray(levels / (levels.max() or 1))


def survey(path: Path, alive: Callable[[], object]) -> Survey:
    """`alive` is called for every few seconds of sound."""
    powers = np.zeros((MAX_EPISODE_SECONDS + 2) * STEPS_A_SECOND)
    with open_source(path) as source:
        for chunk in within_limit(source.chunks()):
            steps = np.arange(chunk.start, chunk.end, _STRIDE) * STEPS_A_SECOND // chunk.rate
            squares = np.square(chunk.samples[:, ::_STRIDE], dtype=float).mean(axis=0)
            sums = np.bincount(steps - steps[0], squares / chunk.rate)
            powers[steps[0] : steps[0] + len(sums)] += sums
            alive()
        if not source.seconds:
            raise BadInputError(UNDECODABLE)
        levels = _levels(powers[: int(source.seconds * STEPS_A_SECOND) or 1], MAX_LEVELS)
        return Survey(
            duration=round(source.seconds, 3),
            format=source.container.format.name.partition(",")[0],
            landmarks=tuple(source.landmarks),
            levels=tuple((levels * FULL_LEVEL).round().astype(int).tolist()),
        )
