"""Matrices as int8, with a scale for each row."""

import numpy as np
from numpy.typing import NDArray

# Seven bits: without VNNI, x86 adds pairs of byte products in 16 bits, which eight would overflow.
WEIGHT_RANGE = 64


def quantise_rows(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)), 1e-9) / WEIGHT_RANGE
    steps = matrix / scale[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scale
