"""Where to cut a clip: in the pauses nearest to its reported edges.

Whisper ends a sentence's last word up to 0.7 s early, and may give a whole pause to the word after
it, so its times only say where to look.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from coldopen.audio.reader import Samples
from coldopen.edit_list import Clip
from coldopen.spans import Span, merge, true_runs

STEP_SECONDS = 0.01
REACH_SECONDS = 0.9  # How far from a reported time a cut is looked for.
LEAD_SECONDS = 0.12  # Kept before the first sound: soft onsets lie below the threshold.
TAIL_SECONDS = 0.18  # Kept after the last, for its decay.
SURROUND_SECONDS = REACH_SECONDS + 0.7  # The sound needed on each side of a clip.

QUIET_BELOW_SPEECH_DB = 28
QUIET_ABOVE_NOISE_DB = 6
MIN_CONTRAST_DB = 12
CLICK_STEPS = 2  # A sound this short does not end a pause.

# A pause earns up to 1 for its length and nearly as much for its depth, and loses for its distance.
FULL_PAUSE_SECONDS = 0.3  # The closure of a "t" or "p" is a third of this.
DEPTH_WORTH_PER_DB = 0.03
COST_PER_SECOND_OUTSIDE = 3.0
COST_PER_SECOND_INSIDE = 3.5  # Losing part of one's own word is the worse mistake.
COST_PER_SECOND_FREE = 0.6  # Outside, but short of the neighbouring word.
EARLY_END_SECONDS = 0.25  # How early a last word's end usually is,
EARLY_END_SHARE = 0.75  # up to this much of the time until the next word.
WORD_SECONDS, LETTER_SECONDS = 0.2, 0.07  # A slowly spoken word takes one, and the other a letter.


@dataclass(frozen=True, slots=True)
class _Pause:
    start: float
    end: float
    depth: float  # Decibels below the speech, up to the threshold of quiet.

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2

    @property
    def worth(self) -> float:
        return (
            min(1, (self.end - self.start) / FULL_PAUSE_SECONDS) + self.depth * DEPTH_WORTH_PER_DB
        )


def _levels(samples: Samples, rate: int) -> Samples:
    """Decibels in each step, over two steps so that a low voice's pulses do not show."""
    step = round(rate * STEP_SECONDS)
    steps = samples[:, : samples.shape[1] // step * step].reshape(len(samples), -1, step)
    power = np.pad(np.einsum("cns,cns->n", steps, steps), 1, mode="edge")
    levels: Samples = 10 * np.log10(np.convolve(power, [0.25, 0.5, 0.25], "valid") + 1e-20)
    return levels


def _quiet(levels: Samples) -> NDArray[np.bool_]:
    noise, speech = map(float, np.percentile(levels, [5, 90]))
    threshold = max(speech - QUIET_BELOW_SPEECH_DB, noise + QUIET_ABOVE_NOISE_DB)
    return levels < min(threshold, speech - MIN_CONTRAST_DB)


def _pauses(samples: Samples, rate: int, offset: float) -> list[_Pause]:
    """Every quiet stretch, and, for speech that runs on, every dip between two sounds."""
    levels = _levels(samples, rate)
    speech, quiet = float(np.percentile(levels, 90)), _quiet(levels)
    runs = merge((Span(*run) for run in true_runs(quiet)), collar=CLICK_STEPS)  # In steps.
    pauses = [
        _Pause(
            offset + r.start * STEP_SECONDS, offset + r.end * STEP_SECONDS, QUIET_BELOW_SPEECH_DB
        )
        for r in runs
    ]
    middle = levels[1:-1]
    for dip in 1 + np.flatnonzero((middle < levels[:-2]) & (middle <= levels[2:]) & ~quiet[1:-1]):
        time = offset + (int(dip) + 0.5) * STEP_SECONDS
        pauses.append(_Pause(time, time, speech - float(levels[dip])))
    return pauses


def _best(pauses: list[_Pause], time: float, free: float, inward: int) -> _Pause:
    """The pause to cut in. `free` seconds outside `time` are said to hold no word."""

    def merit(pause: _Pause) -> float:
        inside = (min(max(time, pause.start), pause.end) - time) * inward
        if inside > 0:
            return pause.worth - inside * COST_PER_SECOND_INSIDE
        cheap = min(-inside, max(0, free))
        dear = -inside - cheap
        return pause.worth - cheap * COST_PER_SECOND_FREE - dear * COST_PER_SECOND_OUTSIDE

    near = [p for p in pauses if p.start - REACH_SECONDS < time < p.end + REACH_SECONDS]
    return max([_Pause(time, time, 0), *near], key=merit)


def find_cut(samples: Samples, rate: int, heard: Span, clip: Clip) -> Span:
    """Cut a clip, given the samples of the span `heard`: it and its surround, if there is any."""
    pauses = _pauses(samples, rate, heard.start)
    first, last = clip.words[0], clip.words[-1]
    # Where the recording itself starts or ends, no neighbour is in the way.
    if heard.start == 0 and clip.room.start == 0:
        pauses.append(_Pause(-FULL_PAUSE_SECONDS, 0, 0))
    if heard.end <= clip.room.end + STEP_SECONDS and heard.end < clip.end + REACH_SECONDS:
        pauses.append(_Pause(heard.end, heard.end + FULL_PAUSE_SECONDS, 0))

    longest = WORD_SECONDS + LETTER_SECONDS * len(first.text.encode())
    start = min(max(first.start, first.end - longest), heard.end)
    before = _best([p for p in pauses if p.start < first.end], start, start - clip.room.start, 1)
    early = min(EARLY_END_SECONDS, EARLY_END_SHARE * max(0, clip.room.end - last.end))
    end = min(max(last.end + early, before.end), heard.end)
    later = [p for p in pauses if p.start > before.end and p.end > last.start]
    after = _best(later, end, clip.room.end - end, -1)

    return Span(
        max(before.middle, before.end - LEAD_SECONDS, heard.start),
        min(after.middle, after.start + TAIL_SECONDS, heard.end),
    )


def sounding(samples: Samples, rate: int) -> Span:
    """From the first sound to the last, in seconds from the first sample."""
    seconds = samples.shape[1] / rate
    if seconds < 2 * STEP_SECONDS:
        return Span(0, seconds)
    loud = np.flatnonzero(~_quiet(_levels(samples, rate)))
    return Span(int(loud[0]) * STEP_SECONDS, min((int(loud[-1]) + 1) * STEP_SECONDS, seconds))
