"""CMU Sphinx's model of US English: how well each hundredth of a second fits each speech sound.

A phone between two others has three states in turn, called senones. Each is a mixture of its
phone's Gaussians over the cepstrum, another over its slope and a third over its curvature.
"""

from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen.audio.decode import SPEECH_RATE
from coldopen.audio.reader import Samples
from coldopen.weights import ACOUSTIC_MODEL_FILE

SILENCE = "SIL"
# The front end that the model was trained with.
HOP, WINDOW, FFT_SIZE, PRE_EMPHASIS = 160, 410, 512, 0.97
BANDS, LOW_HERTZ, HIGH_HERTZ, CEPSTRA, LIFTER = 25, 130, 6800, 13, 22
WEIGHT_STEP = 1024 * np.log(1.0001)  # A stored weight is its negative logarithm, in these.

FLOOR_DB = 70  # Below the speech. The model has never heard digital silence.
LEAST_VARIANCE = 1e-2


@cache
def _transforms() -> tuple[Samples, Samples]:
    """From a power spectrum to mel bands, and from their logarithms to the cepstrum."""
    mels = np.linspace(np.log1p(LOW_HERTZ / 700), np.log1p(HIGH_HERTZ / 700), BANDS + 2)
    edges = np.round(700 * np.expm1(mels) * FFT_SIZE / SPEECH_RATE)
    bands = [
        np.interp(np.arange(FFT_SIZE // 2 + 1), corners, [0, 1 / np.ptp(corners), 0])
        for corners in sliding_window_view(edges, 3)
    ]
    order = np.arange(CEPSTRA)
    cosines = np.cos(np.pi / BANDS * np.outer(np.arange(BANDS) + 0.5, order))
    scale = np.sqrt((1 + (order > 0)) / BANDS) * (1 + LIFTER / 2 * np.sin(np.pi * order / LIFTER))
    return np.array(bands, np.float32).T, (cosines * scale).astype(np.float32)


def features(samples: Samples) -> Samples:
    """Of mono sound at `SPEECH_RATE`, by stream and frame. Frame n is centred on hop n."""
    to_bands, to_cepstrum = _transforms()
    tilted = np.pad(samples[1:] - PRE_EMPHASIS * samples[:-1], (WINDOW - HOP + 1) // 2 + 1)
    frames = sliding_window_view(tilted, WINDOW)[::HOP] * np.hamming(WINDOW).astype(np.float32)
    bands = np.square(np.abs(np.fft.rfft(frames, FFT_SIZE))) @ to_bands
    speech = np.quantile(bands.mean(axis=1), 0.9) + 1e-12
    cepstrum = np.log(bands + speech * 10 ** (-FLOOR_DB / 10)) @ to_cepstrum
    cepstrum -= cepstrum.mean(axis=0)
    wide = np.pad(cepstrum, ((3, 3), (0, 0)), "edge")
    slope = wide[4:] - wide[:-4]
    return np.stack([cepstrum, slope[1:-1], slope[2:] - slope[:-2]], dtype=np.float32)


class AcousticModel:
    def __init__(self) -> None:
        with np.load(ACOUSTIC_MODEL_FILE) as stored:
            self._phones = {name: number for number, name in enumerate(stored["phones"].tolist())}
            self._triphones, self._sequences = stored["triphones"], stored["sequences"]
            self._weights = stored["weights"]
            means = stored["means"].astype(np.float32)
            variances = stored["variances"].astype(np.float32).clip(LEAST_VARIANCE)
        # A Gaussian's logarithm is linear in the features' squares, the features and one.
        level = (np.square(means) / variances + np.log(variances)).sum(axis=3, keepdims=True)
        self._terms = np.concatenate([-0.5 / variances, means / variances, -level / 2], axis=3)
        self._owners = np.empty(self._weights.shape[2], int)
        for phone in self._phones.values():
            self._owners[self._sequences[np.unique(self._triphones[:, phone])]] = phone

    def senones(self, phones: Sequence[str], before: str, after: str) -> list[int]:
        """A word's states in turn, between these phones of its neighbours."""
        row = [self._phones[name] for name in (before, *phones, after)]
        places = np.zeros(len(phones), int)  # 1 is a word's start, 2 its end and 3 both.
        places[0] += 1
        places[-1] += 2
        found = self._sequences[self._triphones[places, row[1:-1], row[:-2], row[2:]]]
        return [int(senone) for senone in found.flat]

    def scores(self, streams: Samples, senones: Sequence[int]) -> Samples:
        """Log likelihoods of `features`, by senone and frame."""
        powers = np.concatenate([np.square(streams), streams, np.ones_like(streams[..., :1])], 2)
        powers, wanted = np.ascontiguousarray(powers.mT), np.array(senones)
        scores = np.empty((len(wanted), streams.shape[1]), np.float32)
        for phone in np.unique(self._owners[wanted]):
            own = self._owners[wanted] == phone
            logs = self._terms[phone] @ powers
            best = logs.max(axis=1, keepdims=True)
            logs -= best
            # Denormal numbers would be many times slower.
            chances = np.exp(logs.clip(-40, out=logs), out=logs)
            weights = np.exp(-WEIGHT_STEP * self._weights[..., wanted[own]].mT, dtype=np.float32)
            scores[own] = (np.log(weights @ chances) + best).sum(axis=0)
        return scores


@cache
def acoustic_model() -> AcousticModel:
    return AcousticModel()
