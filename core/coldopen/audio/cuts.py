"""Where to cut between two words.

Their reported times can be a whole word off. English words are therefore aligned with the sound.
Otherwise every hundredth of a second nearby gets a merit: for being a pause or a dip, for lying
near those times, and for leaving each word time to be said. benchmarks/cuts.py checks both ways.
"""

from collections.abc import Sequence
from typing import Literal

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from coldopen.audio.decode import SPEECH_RATE
from coldopen.audio.forced_alignment import FRAME_SECONDS, OTHER, QUIET, align
from coldopen.audio.reader import Chunk, Samples
from coldopen.audio.resample import resampled, to_mono
from coldopen.edit_list import CONTEXT_WORDS, Clip
from coldopen.spans import Span, merge, true_runs
from coldopen.text.pronunciation import pronunciations
from coldopen.transcript import Word

Edge = Literal["in", "out"]
Times = NDArray[np.float64]

STEP_SECONDS = 0.01
SURROUND_SECONDS = 2.0  # The sound needed on each side of a cut.
LEAD_SECONDS = 0.12  # Kept before the first sound: soft onsets lie below the threshold.
TAIL_SECONDS = 0.18  # Kept after the last, for its decay.
REACH_SECONDS = 0.4  # A word that is reported this far outside the sound may be heard in it.
DRAWL_FRAMES = 25  # Other speech this short, between a word and a pause, is part of the word.

QUIET_BELOW_SPEECH_DB = 28
QUIET_ABOVE_NOISE_DB = 6
MIN_CONTRAST_DB = 12
CLICK_STEPS = 2  # A sound this short does not end a pause.
DIP_STEPS = 10  # A dip is measured from the lower of the peaks this near on either side.

FULL_PAUSE_SECONDS = 0.3  # The closure of a "t" or "p" is a third of this.
PAUSE_WORTH = 10  # A second, where punctuation or the times say that there is one.
DIP_WORTH, FULL_DIP_DB = 0.08, 20  # A decibel.
DISTANCE_COST = 15  # A second from the reported times,
SHARE_COST = 11  # and from where the two words' lengths in letters would part them.
GAP_COST = 2  # A second between the words, where a laugh or a breath may be.
HASTE_COSTS = (28, 13)  # A second by which the next word, and the next two, would be too short.
MOST_HASTE_SECONDS = 0.3
FAST_LETTER_SECONDS = 0.038
DIGIT_LETTERS = 4
# Whisper gives a mark of punctuation a time of its own, which is taken from the word after it.
LATE_AFTER_MARK_SECONDS = 0.14
GUESSED_TRUST = 0.25  # In times that were only spread over a subtitle's cue.
WORD_SECONDS, LETTER_SECONDS = 0.2, 0.07  # A slowly spoken word takes one, and the other a letter.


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


def _dips(levels: Samples) -> Samples:
    peaks = sliding_window_view(np.pad(levels, DIP_STEPS, "edge"), DIP_STEPS + 1).max(axis=1)
    dips: Samples = np.minimum(peaks[:-DIP_STEPS], peaks[DIP_STEPS:]) - levels
    return dips.clip(max=FULL_DIP_DB)


def _size(word: Word) -> float:
    """In letters, with a share for the word as such. A character of a wide script says more."""
    letters = "".join(filter(str.isalpha, word.text))
    return len(letters.encode()) + DIGIT_LETTERS * sum(map(str.isdigit, word.text)) + 1.5


def _shortest(*words: Word) -> float:
    return FAST_LETTER_SECONDS * sum(map(_size, words)) - 0.03


def _latest_start(word: Word) -> float:
    """A word that is far too long has swallowed what came before it."""
    return max(word.start, word.end - WORD_SECONDS - LETTER_SECONDS * _size(word))


def _neighbours(clip: Clip) -> tuple[Sequence[Word], Sequence[Word]]:
    """The words before and after it, unless it has been moved away from them."""
    return (
        clip.before if clip.before and clip.before[-1].end == clip.room.start else (),
        clip.after if clip.after and clip.after[0].start == clip.room.end else (),
    )


def _sides(clip: Clip, edge: Edge) -> tuple[Word, Sequence[Word]]:
    """The word before the cut, and up to two after it. An unknown one is taken to be ordinary."""
    (before, after), room = _neighbours(clip), clip.room
    if edge == "in":
        last = before[-1] if before else Word(" word.", room.start - 0.3, room.start)
        return last, clip.words[:2]
    return clip.words[-1], after[:2] or [Word(" word", room.end, room.end + 0.3)]


def edge_time(clip: Clip, edge: Edge) -> float:
    """Where the clip's own word says that it starts or ends."""
    return clip.end if edge == "out" else _latest_start(clip.words[0])


def _cost(times: Times, quiet: NDArray[np.bool_], clip: Clip, edge: Edge) -> Times:
    """Of straying from what the transcript says."""
    before, after = _sides(clip, edge)
    own = edge_time(clip, edge)
    early, late = sorted((before.end, own) if edge == "in" else (own, after[0].start))
    cost = np.zeros(len(times))

    # A word with far too little sound, before one with far too much, is really said in that one.
    lacking = _shortest(before) - STEP_SECONDS * np.cumsum(~quiet & (times > before.start))
    if np.interp(before.end, times, lacking) > 0.1 and _latest_start(after[0]) > after[0].start:
        late = max(late, _latest_start(after[0]))
        cost += HASTE_COSTS[0] * lacking.clip(0, MOST_HASTE_SECONDS)
    for count, weight in enumerate(HASTE_COSTS[: len(after)], 1):
        haste = _shortest(*after[:count]) - (after[count - 1].end - times)
        cost += weight * haste.clip(0, MOST_HASTE_SECONDS)

    if after[0].start - before.end > STEP_SECONDS:
        cost += GAP_COST * np.abs(times - own)
    else:
        shift = 0 if before.text[-1:].isalnum() else LATE_AFTER_MARK_SECONDS
        early, late = early - shift, late - shift
        share = _size(before) / (_size(before) + _size(after[0]))
        parting = before.start + share * (after[0].end - before.start) - 0.7 * shift
        cost += SHARE_COST * np.abs(times - parting)
    cost += DISTANCE_COST * np.abs(times - times.clip(early, late))
    return cost * (GUESSED_TRUST if clip.guessed else 1)


def _by_merit(samples: Samples, rate: int, offset: float, clip: Clip, edge: Edge) -> float:
    levels, own = _levels(samples, rate), edge_time(clip, edge)
    times = offset + (np.arange(len(levels), dtype=float) + 0.5) * STEP_SECONDS
    quiet = _quiet(levels)
    runs = merge((Span(*run) for run in true_runs(quiet)), collar=CLICK_STEPS)  # In steps.
    end = offset + samples.shape[1] / rate
    # Where the recording itself starts or ends, no neighbour is in the way.
    at_start = edge == "in" and offset == clip.room.start == 0
    at_end = edge == "out" and end <= min(clip.room.end + STEP_SECONDS, own + 1)

    merit = DIP_WORTH * _dips(levels) - _cost(times, quiet, clip, edge)
    before, after = _sides(clip, edge)
    if not before.text[-1:].isalnum() or after[0].start - before.end > STEP_SECONDS:
        for run in runs:
            seconds = min(run.duration * STEP_SECONDS, FULL_PAUSE_SECONDS)
            merit[int(run.start) : int(run.end)] += PAUSE_WORTH * seconds
    # The best stretch rather than the best instant, since a narrow peak is often chance.
    best = int(np.convolve(np.exp(merit - merit.max()), np.bartlett(9))[4:-4].argmax())

    if pause := next((run for run in runs if run.start <= best < run.end), None):
        first, last = (offset + step * STEP_SECONDS for step in (pause.start, pause.end))
        if pause.duration * STEP_SECONDS >= LEAD_SECONDS or not (at_start or at_end):
            middle = (first + last) / 2
            return (
                max(middle, last - LEAD_SECONDS)
                if edge == "in"
                else min(middle, first + TAIL_SECONDS)
            )
    if at_start and own < 1:
        return 0.0
    return end if at_end else float(times[best])


def _by_alignment(samples: Samples, offset: float, clip: Clip, edge: Edge) -> float | None:
    """Nothing, if the clip's outermost word is not found whole in this mono speech."""
    end = offset + len(samples) / SPEECH_RATE

    def near(words: Sequence[Word]) -> list[Word]:
        # A correction leaves a word empty when its neighbour takes over what it said.
        said = (word for word in words if word.text.strip())
        return [w for w in said if offset - REACH_SECONDS < w.end and w.start < end + REACH_SECONDS]

    own = near(clip.words[:CONTEXT_WORDS] if edge == "in" else clip.words[-CONTEXT_WORDS:])
    if not own or not pronunciations(own[0 if edge == "in" else -1].text):
        return None
    before, after = map(near, _neighbours(clip))
    if len(clip.words) > CONTEXT_WORDS:
        before, after = (before, []) if edge == "in" else ([], after)
    labels = align(samples, offset, [*before, *own, *after], GUESSED_TRUST if clip.guessed else 1)

    # From here on, frames count outwards from the clip.
    outwards = labels[::-1] if edge == "in" else labels
    frames = np.flatnonzero(outwards == len(before) + (0 if edge == "in" else len(own) - 1))
    if not len(frames) or frames[-1] == len(labels) - 1:
        return None
    beyond = outwards[frames[-1] + 1 :]
    drawl = int((beyond != OTHER).argmax())
    drawl *= drawl <= DRAWL_FRAMES and beyond[drawl] == QUIET
    sounds = np.flatnonzero(beyond[drawl:] != QUIET)
    pause = sounds[0] / 2 if len(sounds) else len(beyond) - drawl
    margin = min(pause * FRAME_SECONDS, LEAD_SECONDS if edge == "in" else TAIL_SECONDS)
    reach = float((frames[-1] + 1 + drawl) * FRAME_SECONDS + margin)
    return (
        offset + len(labels) * FRAME_SECONDS - reach if edge == "in" else min(offset + reach, end)
    )


def find_cut(samples: Samples, rate: int, offset: float, clip: Clip, edge: Edge) -> float:
    """`samples` start at `offset`, and reach `SURROUND_SECONDS` each way if they can."""
    if clip.language == "en":
        chunks = resampled([Chunk(0, rate, to_mono(samples))], SPEECH_RATE)
        speech = np.concatenate([chunk.samples[0] for chunk in chunks])
        if (cut := _by_alignment(speech, offset, clip, edge)) is not None:
            return cut
    return _by_merit(samples, rate, offset, clip, edge)


def sounding(samples: Samples, rate: int) -> Span:
    """From the first sound to the last, in seconds from the first sample."""
    seconds = samples.shape[1] / rate
    if seconds < 2 * STEP_SECONDS:
        return Span(0, seconds)
    loud = np.flatnonzero(~_quiet(_levels(samples, rate)))
    return Span(int(loud[0]) * STEP_SECONDS, min((int(loud[-1]) + 1) * STEP_SECONDS, seconds))
