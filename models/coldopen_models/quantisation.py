"""Matrices as int8, with a scale for each row."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

Tensors = dict[str, NDArray[Any]]

# Seven bits: without VNNI, x86 adds pairs of byte products in 16 bits, which eight would overflow.
WEIGHT_RANGE = 64


def quantise_rows(matrix: NDArray[np.float32]) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    scale = np.maximum(np.maximum(matrix.max(1), -matrix.min(1)), 1e-9) / WEIGHT_RANGE
    steps = matrix / scale[:, None]
    return np.rint(steps, out=steps).astype(np.int8), scale


def quantise(tensors: Mapping[str, NDArray[Any]]) -> Tensors:
    packed = dict(tensors)
    for name, tensor in tensors.items():
        if tensor.ndim == 2 and tensor.dtype.kind == "f":
            packed[name], packed[f"{name}.scale"] = quantise_rows(tensor)
    return packed


def restore(tensors: Tensors, name: str, rows: Any = slice(None)) -> NDArray[np.float32]:
    values: NDArray[np.float32] = tensors[name][rows].astype(np.float32)
    if (scale := tensors.get(f"{name}.scale")) is not None:
        values *= scale[rows, None]
    return values
