"""Measuring and setting loudness and peaks at `FULL_RATE`, as ITU-R BS.1770 defines them.

FFmpeg's `ebur128` and `alimiter` would take longer than the encoding, since reaching a loudness
under a ceiling takes several rounds. Here the rounds work on blocks, not on samples.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.audio.decode import FULL_RATE
from coldopen.audio.reader import Samples
from coldopen.audio.resample import filtered

K_WEIGHTING = ("highshelf=f=1500:g=4:t=q:w=0.7071", "highpass=f=38:t=q:w=0.5")
K_OFFSET_LU = -0.65  # The standard's -0.691, plus the gain of 0.04 dB in its own high-pass.
RELATIVE_GATE = 0.1
SILENCE_GATE = 1e-6  # Stands for the absolute gate, which very quiet recordings lie under.
SILENT_LUFS = -200.0
BLOCK = 63  # Samples.
BLOCKS_PER_STEP = FULL_RATE // 10 // BLOCK
STEPS_PER_WINDOW = 4
# First about 12 ms each way: longer than a voice's period, so that nothing buzzes. Only sound that
# is too spiky to get loud enough like that has its single pulses held down.
LIMITER_RAMPS_BLOCKS = (8, 0)
TOLERANCE_LU = 0.1
MAX_ROUNDS = 40
MAX_MAKE_UP_DB = 24
OVERSAMPLING = 4
SINC_REACH = 12


def amplitude(decibels: float) -> float:
    return math.pow(10, decibels / 20)


def _blocks(samples: Samples) -> Samples:
    return np.pad(samples, ((0, 0), (0, -samples.shape[1] % BLOCK))).reshape(
        len(samples), -1, BLOCK
    )


def _powers(samples: Samples) -> Samples:
    """The K-weighted mean square of each block, summed over the channels."""
    if len(samples) == 2 and np.array_equal(*samples):  # As most speech is.
        return 2 * _powers(samples[:1])
    if len(samples) > 1:  # Filtering makes four copies.
        return _powers(samples[:1]) + _powers(samples[1:])
    blocks = _blocks(filtered(samples, FULL_RATE, *K_WEIGHTING))
    powers: Samples = np.einsum("cns,cns->n", blocks, blocks) / BLOCK
    return powers


def _gated(powers: Samples) -> float:
    steps = np.add.reduceat(powers, np.arange(0, len(powers), BLOCKS_PER_STEP)) / BLOCKS_PER_STEP
    windows = sliding_window_view(steps, min(len(steps), STEPS_PER_WINDOW)).mean(axis=1)
    if windows.max() < amplitude(SILENT_LUFS) ** 2:
        return SILENT_LUFS
    windows = windows[windows > windows.max() * SILENCE_GATE]
    return K_OFFSET_LU + 10 * math.log10(windows[windows > windows.mean() * RELATIVE_GATE].mean())


def lufs(samples: Samples) -> float:
    return _gated(_powers(samples)) if samples.size else SILENT_LUFS


def true_peak(samples: Samples) -> float:
    """Decibels of the highest point between samples, which is looked for beside high ones."""
    row = np.pad(samples, ((0, 0), (SINC_REACH, SINC_REACH))).ravel()
    peak = float(max(row.max(), -row.min()))
    high = np.flatnonzero((row > 0.6 * peak) | (row < -0.6 * peak))
    fractions = np.arange(1 - OVERSAMPLING, OVERSAMPLING) / OVERSAMPLING
    distances = np.arange(-SINC_REACH, SINC_REACH + 1)[:, np.newaxis] - fractions
    taps = np.sinc(distances) * np.cos(np.pi / 2 * distances / (SINC_REACH + 1)) ** 2
    windows = sliding_window_view(row, 2 * SINC_REACH + 1)
    for part in np.array_split(high - SINC_REACH, len(high) // 100_000 + 1):
        between = np.einsum("nt,tf->nf", windows[part], taps.astype(np.float32))
        peak = max(peak, float(np.abs(between).max(initial=0)))
    return 20 * math.log10(max(peak, amplitude(SILENT_LUFS)))


def _limited(peaks: Samples, gain: float, ceiling: float, ramp: int) -> Samples:
    """The gain at each edge of the blocks, lowered smoothly around peaks over the ceiling."""
    allowed = ceiling / np.maximum(peaks, ceiling / gain)
    padded = np.pad(allowed, (2 * ramp + 1, 2 * ramp + 2), "edge")
    held = sliding_window_view(padded, 2 * ramp + 3).min(axis=1)
    edges: Samples = sliding_window_view(held, 2 * ramp + 1).mean(axis=1)
    return edges


def normalised(samples: Samples, target_lufs: float, ceiling_db: float) -> Samples:
    """The samples at that loudness, with no sample above the ceiling."""
    length = samples.shape[1]
    starts = np.arange(0, length, BLOCK)
    peaks = np.max([np.maximum.reduceat(np.abs(row), starts) for row in samples], axis=0)
    powers = _powers(samples)
    gain = target_lufs - _gated(powers)
    most = gain + MAX_MAKE_UP_DB
    # The limiter takes back part of each rise.
    for ramp in np.repeat(LIMITER_RAMPS_BLOCKS, MAX_ROUNDS):
        edges = _limited(peaks, amplitude(gain), amplitude(ceiling_db), int(ramp))
        lacking = target_lufs - _gated(powers * edges[:-1] * edges[1:])
        if abs(lacking) <= TOLERANCE_LU:
            break
        gain = min(most, gain + lacking)
    along = np.arange(BLOCK, dtype=np.float32) / BLOCK
    gains: Samples = (edges[:-1, np.newaxis] + np.outer(np.diff(edges), along)).ravel()
    return samples * gains[:length]
