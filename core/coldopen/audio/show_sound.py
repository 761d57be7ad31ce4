"""A show's own sound around a trailer's speech: an opening sting, a music bed, a closing tag."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal, Self, get_args

import numpy as np

from coldopen.audio.decode import FULL_RATE, probe, read_full_quality
from coldopen.audio.loudness import amplitude, lufs
from coldopen.audio.reader import Samples
from coldopen.errors import BadInputError
from coldopen.limits import MAX_EDIT_SECONDS, MAX_STING_SECONDS
from coldopen.spans import Span, to_samples
from coldopen.transcript import Word

Part = Literal["intro", "bed", "outro"]
PARTS: tuple[Part, ...] = get_args(Part)

READ_SECONDS = MAX_EDIT_SECONDS + 2 * MAX_STING_SECONDS  # No trailer could use more of a bed.
SILENT_DB = -70
TRIM_DB = -45  # Below the file's peak. Its ends are dropped while they are quieter.
MIN_SOUND_SECONDS = 0.1
MAX_SHARE = 0.5  # Of a trailer's length.
# Loudness beside the speech. Music at the same figure seems the louder of the two.
STING_LU, BED_LU, DUCKED_LU = -1, -7, -18
DUCK_SECONDS = (0.15, 0.7)  # From the nearest word: fully down within one, fully up at the other.
BED_LEAD_SECONDS, BED_TAIL_SECONDS = 1.2, 2.0  # The bed alone, where there is no sting or tag.
FADE_IN_SECONDS, FADE_OUT_SECONDS, LOOP_SECONDS, EDGE_SECONDS = 0.3, 1.6, 1.0, 0.005
GAP_SECONDS = 0.1  # After the sting. The speech ends with a pause of its own.
_ENVELOPE_RATE = 100


def _length(samples: Samples | None) -> float:
    return 0 if samples is None else samples.shape[1] / FULL_RATE


def _faded(samples: Samples, in_seconds: float, out_seconds: float) -> Samples:
    places = np.arange(samples.shape[1], dtype=np.float32) / FULL_RATE
    gain = np.minimum(places / in_seconds, places[::-1] / out_seconds).clip(max=1)
    faded: Samples = samples * np.sin(gain * np.float32(np.pi / 2))  # Equal power, for a loop.
    return faded


def read_sound(path: Path) -> Samples:
    """The file without the silence at its ends."""
    probe(path)
    [samples] = read_full_quality(path, [Span(0, READ_SECONDS)])
    heights = np.abs(samples).max(axis=0)
    floor = max(heights.max(initial=0) * amplitude(TRIM_DB), amplitude(SILENT_DB))
    heard = np.flatnonzero(heights > floor)
    if not len(heard) or heard[-1] - heard[0] < MIN_SOUND_SECONDS * FULL_RATE:
        raise BadInputError("This file is silent.")
    return _faded(samples[:, heard[0] : heard[-1] + 1], EDGE_SECONDS, EDGE_SECONDS)


def added_seconds(intro: float, bed: float, outro: float) -> tuple[float, float]:
    """The time before the speech and after it, given each sound's length or 0."""
    before = intro + GAP_SECONDS if intro else BED_LEAD_SECONDS * bool(bed)
    return before, outro or BED_TAIL_SECONDS * bool(bed)


def speech_seconds(seconds: float, intro: float, bed: float, outro: float) -> float:
    """What sounds of those lengths leave of a trailer. Refuses those that leave too little."""
    for name, length in (("intro", intro), ("outro", outro)):
        if length > MAX_STING_SECONDS:
            raise BadInputError(
                f"The {name} is longer than the limit of {MAX_STING_SECONDS} s. "
                "Shorten it, or give it as the bed."
            )
    added = sum(added_seconds(intro, bed, outro))
    if seconds < (least := added / MAX_SHARE):
        raise BadInputError(
            f"The show's sound would take {added:.1f} s of the trailer's {seconds:g}, which "
            f"leaves too little speech. Use a shorter one, or ask for {math.ceil(least)} s."
        )
    return seconds - added


@dataclass(frozen=True, slots=True, eq=False)
class ShowSound:
    intro: Samples | None = None
    bed: Samples | None = None
    outro: Samples | None = None

    @classmethod
    def read(cls, paths: dict[Part, Path | None]) -> Self:
        sounds: dict[str, Samples] = {}
        for part, path in paths.items():
            try:
                sounds |= {part: read_sound(path)} if path else {}
            except BadInputError as error:
                raise BadInputError(f"The {part} cannot be used. {error}") from error
        return cls(**sounds)

    @property
    def lengths(self) -> tuple[float, float, float]:
        return _length(self.intro), _length(self.bed), _length(self.outro)

    @property
    def seconds(self) -> float:
        """What it adds to a trailer's length."""
        return sum(added_seconds(*self.lengths))

    def mix(self, speech: Samples, words: tuple[Word, ...]) -> tuple[Samples, tuple[Word, ...]]:
        """The whole trailer, and the words at their new times."""
        if not self.seconds:
            return speech, words
        before, after = (to_samples(side, FULL_RATE) for side in added_seconds(*self.lengths))
        mixed, level, shift = np.pad(speech, ((0, 0), (before, after))), lufs(speech), before
        words = tuple(
            replace(w, start=_later(w.start, shift), end=_later(w.end, shift)) for w in words
        )

        def levelled(sound: Samples, offset: float) -> Samples:
            return sound * np.float32(amplitude(level + offset - lufs(sound)))

        first, stop = 0, mixed.shape[1]
        if self.intro is not None:
            first = self.intro.shape[1]
            mixed[:, :first] += levelled(self.intro, STING_LU)
        if self.outro is not None:
            stop -= self.outro.shape[1]
            mixed[:, stop:] += levelled(self.outro, STING_LU)
        if self.bed is not None:
            bed = levelled(_looped(self.bed, stop - first), BED_LU)
            bed *= _ducking(words, first, stop)
            mixed[:, first:stop] += _faded(bed, FADE_IN_SECONDS, FADE_OUT_SECONDS)
        return mixed, words


NO_SOUND = ShowSound()


def _later(time: float, samples: int) -> float:
    return round(time + samples / FULL_RATE, 3)


def _looped(bed: Samples, length: int) -> Samples:
    """A bed that is too short fades into its own start."""
    if bed.shape[1] >= length:
        return bed[:, :length]
    overlap = min(LOOP_SECONDS, _length(bed) / 4)
    turn, step = _faded(bed, overlap, overlap), bed.shape[1] - to_samples(overlap, FULL_RATE)
    looped = np.zeros((2, length + bed.shape[1]), np.float32)
    for start in range(0, length, step):
        looped[:, start : start + bed.shape[1]] += turn
    looped[:, :step] = bed[:, :step]
    return looped[:, :length]


def _ducking(words: Sequence[Word], first: int, stop: int) -> Samples:
    """The bed's gain. Going by the words' times, it is down before each begins and never pumps."""
    times = np.arange(first / FULL_RATE, stop / FULL_RATE, 1 / _ENVELOPE_RATE)
    apart = np.full(len(times), np.inf)
    for word in words:
        apart = np.minimum(apart, np.maximum(word.start - times, times - word.end))
    gains = 10 ** (np.interp(apart, DUCK_SECONDS, (DUCKED_LU - BED_LU, 0)) / 20)
    return np.asarray(np.interp(np.arange(first, stop) / FULL_RATE, times, gains), np.float32)
