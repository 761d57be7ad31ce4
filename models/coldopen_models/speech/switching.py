"""Finds the passages of a window that are in another language, such as an ad or a quotation.

Held to one language, Whisper skips them, translates them or makes up words that sound alike.
"""

from collections.abc import Callable
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coldopen.spans import Range, true_runs
from coldopen_models.speech.windows import FRAME_SECONDS, Window

TELLING_SECONDS = 1.0  # Of voice. A shorter phrase says little about its language.
SHORTEST_PASSAGE_SECONDS = 2.5
# A passage has a phrase that is this surely in the other language, and this surely not in ours.
SURE_CHANCE, EXCLUDED_CHANCE = 0.7, 0.02


def passages(
    window: Window,
    doubtful: NDArray[np.bool_],
    own: str,
    languages: Callable[[Window], dict[str, float]],
) -> list[tuple[Window, str]]:
    """The window in parts, each with its language. All in its `own`, it gives none."""
    phrases = [(p.start, p.stop) for p in window.phrases() if window.voiced[p].any()]
    chances = cache(lambda first, stop: languages(window[first:stop]))
    labels = np.full(len(window), own, object)

    def likeliest(first: int, stop: int) -> str:
        return max(chances(first, stop), key=chances(first, stop).__getitem__)

    def spread(language: str, onward: list[Range], side: int) -> None:
        """Over the phrases in that language, and the near part of the one where it stops."""
        for first, stop in onward:
            whole = likeliest(first, stop) == language
            if not whole and (margin := (stop - first) // 4) > 2:
                cut = window.longest_pause(first + margin, stop - margin)
                first, stop = ((first, cut), (cut, stop))[side]
            if likeliest(first, stop) == language:
                labels[first:stop] = language
            if not whole:
                return

    for index, (first, stop) in enumerate(phrases):
        telling = (doubtful & window.voiced)[first:stop].sum() * FRAME_SECONDS >= TELLING_SECONDS
        if telling and labels[first] == labels[stop - 1] == own:
            found = chances(first, stop)
            if max(found.values()) > SURE_CHANCE and found.get(own, 0) < EXCLUDED_CHANCE:
                spread(likeliest(first, stop), phrases[index:], 0)
                spread(likeliest(first, stop), phrases[index::-1], 1)

    # A name or a borrowed phrase is no passage, but one may go on into the next window.
    for first, stop in true_runs(labels != own):
        inside = window.voiced[:first].any() and window.voiced[stop:].any()
        if inside and window[first:stop].speech_seconds < SHORTEST_PASSAGE_SECONDS:
            labels[first:stop] = own
    if (labels == own).all():
        return []
    edges = [0, *(1 + np.flatnonzero(labels[1:] != labels[:-1])), len(window)]
    parts = ((window[first:stop], str(labels[first])) for first, stop in pairwise(edges))
    return [(part, language) for part, language in parts if part.voiced.any()]
