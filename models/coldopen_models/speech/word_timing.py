"""Corrects Whisper's word times with the voice detector's, and puts them on the one timeline.

Whisper's times run early, and its words swallow the pauses beside them. So each word is given to
one run of unbroken voice, and the words of a run share it out from edge to edge.
"""

from collections.abc import Sequence
from itertools import groupby

import numpy as np

from coldopen.transcript import Word
from coldopen_models.speech.windows import FRAME_SECONDS, Window

EARLY_SECONDS = 0.1  # Measured against forced alignments.
PAUSE_FRAMES = 3  # A longer step from one voiced frame to the next ends a run.
TAIL_SECONDS = 0.6  # A word is sought in this much of the end of its span.
REACH_SECONDS = 0.6  # Voice further than this from any word is a laugh or an "um".
SHORTEST_WORD_SECONDS = 0.02


def refine_word_times(words: Sequence[Word], window: Window) -> list[Word]:
    """Words timed within the window, as words in order within the episode."""
    voiced = np.flatnonzero(window.voiced)
    if not len(voiced):
        return []
    runs = np.split(voiced, 1 + np.flatnonzero(np.diff(window.positions[voiced]) > PAUSE_FRAMES))
    starts = np.array([run[0] for run in runs]) * FRAME_SECONDS
    ends = np.array([run[-1] + 1 for run in runs]) * FRAME_SECONDS

    def run_of(word: Word) -> int:
        if word.text[-1].isalnum():  # It may have swallowed the pause before it.
            start = max(word.start, word.end - TAIL_SECONDS) + EARLY_SECONDS
            end = word.end + EARLY_SECONDS
        else:  # Its punctuation says that a pause is more likely to follow it.
            start, end = word.start, word.end
        # Where a word overlaps no run, the least negative overlap is the nearest run.
        return int((np.minimum(ends, end) - np.maximum(starts, start)).argmax())

    result: list[Word] = []
    homes = np.maximum.accumulate([run_of(word) for word in words]).tolist()
    for run, pairs in groupby(zip(homes, words, strict=True), key=lambda pair: pair[0]):
        group = [word for _, word in pairs]
        first = max(starts[run], group[0].start - REACH_SECONDS)
        last = min(ends[run], group[-1].end + REACH_SECONDS)
        if last <= first:  # The detector missed these words, so they join the nearest voice.
            first, last = starts[run], ends[run]
        edges = np.array([first, *(word.start + EARLY_SECONDS for word in group[1:]), last])
        left_out = (window.positions[runs[run][0]] - runs[run][0]) * FRAME_SECONDS
        times = np.round(_spread(edges) + left_out, 3).tolist()
        result += [
            Word(word.text, times[index], times[index + 1], round(word.confidence, 3))
            for index, word in enumerate(group)
        ]
    return result


def _spread(edges: np.ndarray) -> np.ndarray:
    """Keeps the edges between the outer two, and apart, so that every word has a length."""
    step = min(SHORTEST_WORD_SECONDS, (edges[-1] - edges[0]) / (len(edges) - 1))
    needed = np.arange(len(edges)) * step
    spare = np.clip(edges - needed, edges[0], edges[-1] - needed[-1])
    return np.asarray(np.maximum.accumulate(spare) + needed)
