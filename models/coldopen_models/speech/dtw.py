"""Finds when each token was said, from where the decoder looked as it wrote it."""

import numpy as np
from numpy.typing import NDArray

from coldopen_models.speech.windows import Floats


def token_starts(attention: Floats) -> NDArray[np.int64]:
    """Each token's first frame on the best forward path through (token, head, frame) weights."""
    scores = (attention - attention.mean(axis=0)) / (attention.std(axis=0) + 1e-9)
    gains = scores.mean(axis=1)
    count, frames = gains.shape
    best = np.full(frames + 1, -np.inf)  # Of a path whose tokens so far end before each frame.
    best[0] = 0
    entries = np.empty((count, frames + 1))
    for token, gain in enumerate(gains):
        running = np.concatenate([[0], np.cumsum(gain)])
        entries[token] = best - running
        best = running + np.maximum.accumulate(entries[token])
    starts = np.empty(count, np.int64)
    end = frames
    for token in reversed(range(count)):
        end = starts[token] = entries[token, : end + 1].argmax()
    return starts
