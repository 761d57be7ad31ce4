"""Checks on what a model heard in a window: loops, lost speech, lost punctuation, invention."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coldopen.text.punctuation import STOPS
from coldopen.transcript import Word
from coldopen_models.speech.backend import Hypothesis
from coldopen_models.speech.windows import FRAME_SECONDS, Window

LOOP_REPEATS = 3
LOOP_TOKENS = 24  # People do say "no, no, no, no", but not for this long.
LONGEST_LOOP_UNIT = 40

# Whisper goes on writing when the audio has run out: this many tokens cannot fit in this time.
CROWDED_TOKENS = 5
CROWDED_SECONDS = 0.1

LONGEST_TOKEN_SECONDS = 1.3  # Of voice. Under a longer one lie words that were skipped.
SKIPPED_EDGE_SECONDS = 1.0  # Of voice after the last token.

SURE_LOG_PROBABILITY = -1.0  # This and the next are Whisper's own thresholds.
NO_SPEECH = 0.6
GUESSING_LOG_PROBABILITY = -2.0
CLEAR_VOICE = 0.75  # The detector's mean score: speech measures 0.83 and up, music 0.68 and down.

UNPUNCTUATED_WORDS = 35

# Translation, and words made up to fit the sounds of another language, are this unsure for a while.
DOUBTFUL_TOKENS = 10
DOUBTFUL_LOG_PROBABILITY = -0.9
DOUBTFUL_LANGUAGE = 0.7


def loop_start(tokens: Sequence[int]) -> int | None:
    """If the tokens end in a loop, where its second round begins."""
    for unit in range(1, min(LONGEST_LOOP_UNIT, len(tokens) // LOOP_REPEATS) + 1):
        if tokens[-1] != tokens[-1 - unit]:
            continue
        start = len(tokens)
        while start > unit and tokens[start - 1] == tokens[start - 1 - unit]:
            start -= 1
        if len(tokens) - start + unit >= max(LOOP_TOKENS, unit * LOOP_REPEATS):
            return start
    return None


def trimmed(hypothesis: Hypothesis) -> Hypothesis:
    """The reading up to its first loop, and without an ending that took no time to say."""
    tokens, times = hypothesis.tokens, hypothesis.times
    loops = (loop_start(tokens[:end]) for end in range(LOOP_TOKENS, len(tokens) + 1))
    count = next((start for start in loops if start is not None), len(tokens))
    crowded = int(np.searchsorted(times, times[count] - CROWDED_SECONDS))
    if count - crowded >= CROWDED_TOKENS:
        count = crowded
    return replace(
        hypothesis,
        tokens=tokens[:count],
        probabilities=hypothesis.probabilities[:count],
        times=times[: count + 1],
    )


def skipped_seconds(hypothesis: Hypothesis, window: Window) -> float:
    """How much of the window's voice lies in stretches that produced next to no text."""
    elapsed = np.concatenate([[0], np.cumsum(window.voiced)]) * FRAME_SECONDS
    so_far = np.interp(hypothesis.times, np.arange(len(elapsed)) * FRAME_SECONDS, elapsed)
    under_tokens, after = np.diff(so_far), elapsed[-1] - so_far[-1]
    skipped = under_tokens[under_tokens > LONGEST_TOKEN_SECONDS].sum()
    return float(skipped + (after if after > SKIPPED_EDGE_SECONDS else 0))


def doubtful_frames(hypothesis: Hypothesis, window: Window) -> NDArray[np.bool_]:
    """Where the model skipped speech or was unsure, as it is with another language."""
    if hypothesis.in_language < DOUBTFUL_LANGUAGE or not hypothesis.tokens:
        return np.ones(len(window), bool)
    edges = [*(round(time / FRAME_SECONDS) for time in hypothesis.times), len(window)]
    doubtful = np.zeros(len(window), bool)
    for first, stop in pairwise([0, *edges]):
        if window.voiced[first:stop].sum() * FRAME_SECONDS > LONGEST_TOKEN_SECONDS:
            doubtful[first:stop] = True
    span = min(DOUBTFUL_TOKENS, len(hypothesis.tokens))
    sureness = np.convolve(_log(hypothesis.probabilities), np.ones(span) / span, "valid")
    for first in np.flatnonzero(sureness < DOUBTFUL_LOG_PROBABILITY).tolist():
        doubtful[edges[first] : edges[first + span]] = True
    return doubtful


def _log(probabilities: Sequence[float]) -> NDArray[np.float64]:
    return np.asarray(np.log(np.maximum(probabilities, 1e-9)))


def has_clear_voice(window: Window, least: float = CLEAR_VOICE) -> bool:
    return bool(window.voice[window.voiced].sum() > least * window.voiced.sum())


def is_hallucination(hypothesis: Hypothesis, window: Window) -> bool:
    """Text that the model doubts, in audio that it or the voice detector doubts too."""
    if not hypothesis.tokens:
        return True
    sureness = float(_log(hypothesis.probabilities).mean())
    doubtful = hypothesis.no_speech > NO_SPEECH or not has_clear_voice(window)
    return sureness < (SURE_LOG_PROBABILITY if doubtful else GUESSING_LOG_PROBABILITY)


def lacks_stops(words: Sequence[Word]) -> bool:
    """Sentences are cut from the punctuation, and Whisper sometimes leaves it all out."""
    return len(words) >= UNPUNCTUATED_WORDS and not any(
        stop in word.text for word in words for stop in STOPS
    )
