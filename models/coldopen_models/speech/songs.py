"""Takes singing out of a window, and leaves the speech before, after and over it."""

from collections.abc import Callable

import numpy as np
from faster_whisper.tokenizer import Tokenizer

from coldopen.spans import true_runs
from coldopen_models.speech.backend import Backend
from coldopen_models.speech.guards import has_clear_voice
from coldopen_models.speech.windows import Window

SPOKEN_VOICE = 0.8  # The detector's mean score for a phrase. Sung ones measure less.
SHORTEST_SONG_SECONDS = 3.0  # Of voice, in a window that also has clear speech.
SUNG_CHANCE = 0.02  # Of opening with "♪": 0.03 and up for a song, 0.015 for speech drowned in one.
BANDS_OF_V3 = 128


def marks_songs(backend: Backend) -> bool:
    """large-v3 and its offspring write lyrics as they write speech, whatever the prompt."""
    return backend.bands != BANDS_OF_V3


def is_sung(backend: Backend, window: Window) -> bool:
    tokenizer = Tokenizer(backend.vocabulary, backend.multilingual, "transcribe", "en")
    return backend.first_token_chance(window, tokenizer, tokenizer.encode(" ♪")[0]) > SUNG_CHANCE


def without_songs(window: Window, sung: Callable[[Window], bool]) -> Window:
    phrases = window.phrases()
    kept = np.ones(len(window), bool)
    for first, stop in true_runs(not has_clear_voice(window[p], SPOKEN_VOICE) for p in phrases):
        frames = slice(phrases[first].start, phrases[stop - 1].stop)
        unclear = window[frames]
        if len(unclear) == len(window) or unclear.speech_seconds >= SHORTEST_SONG_SECONDS:
            kept[frames] = not sung(unclear)
    return window if kept.all() else window[kept]
