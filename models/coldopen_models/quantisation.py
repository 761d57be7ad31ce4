"""Matrices as int8, with a scale for each row."""

import numpy as np
from numpy.typing import NDArray

# Without VNNI, x86 adds the byte products of two neighbouring columns in 16 bits. So a pair of
# weights must stay within 128 once it is rounded, which each does alone if it has only seven bits.
PAIR_RANGE = 127
SEVEN_BIT_RANGE = 64


def quantise_rows(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    pairs = matrix[:, :-1:2] + matrix[:, 1::2]
    peaks = [peak for part in (matrix, pairs) for peak in (part.max(1), -part.min(1))]
    scale = np.maximum(np.max(peaks, axis=0), 1e-9) / PAIR_RANGE
    steps = matrix / scale[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scale
