"""Which frames the encoder's first layers attend to, where attention is most of their work.

Each head there looks either within a third of a second or thinly everywhere. So a block of frames
sees all of its neighbours, and a sample of the rest in which each frame stands for those skipped.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from coldopen_models.speech.windows import Floats

BLOCK_FRAMES = 250
NEAR_FRAMES = 25  # On each side of a block.


@cache
def pattern(frames: int, step: int) -> tuple[NDArray[np.int64], Floats]:
    """For each block, the frames that it sees; and the logarithm of how many each stands for."""
    if step == 1:
        return np.arange(frames, dtype=np.int64)[None], np.zeros((frames, 1), np.float32)
    near = BLOCK_FRAMES + 2 * NEAR_FRAMES
    seen = []
    for block, first in enumerate(range(0, frames, BLOCK_FRAMES)):
        start = min(max(first - NEAR_FRAMES, 0), frames - near)
        far = np.r_[:start, start + near : frames]
        seen.append(np.r_[start : start + near, far[block % step :: step][: len(far) // step]])
    bias = np.zeros((len(seen[0]), 1), np.float32)
    bias[near:] = np.log(step)
    return np.array(seen, np.int64), bias
