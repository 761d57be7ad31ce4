"""Stretches of the one timeline: seconds of decoded audio since the first sample."""

from dataclasses import dataclass

Range = tuple[int, int]  # Half-open, of sentences or words.


def to_samples(seconds: float, rate: int) -> int:
    return round(seconds * rate)


@dataclass(frozen=True, slots=True, order=True)
class Span:
    start: float
    end: float

    @property
    def duration(self) -> float:
        return self.end - self.start
