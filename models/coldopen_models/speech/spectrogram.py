"""Whisper's log-mel spectrogram, in steps that leave other threads free to run."""

from typing import TYPE_CHECKING

import numpy as np
from faster_whisper.feature_extractor import FeatureExtractor
from numpy.lib.stride_tricks import sliding_window_view

from coldopen_models.speech.windows import RATE, Floats

if TYPE_CHECKING:
    from coldopen_models.onnx_graph import Graph

FFT_SAMPLES = 400
HOP_SAMPLES = 160


def power(audio: Floats, samples: int) -> Floats:
    """The power spectra of the audio, padded to that length, as a batch of one."""
    padded = np.pad(np.pad(audio, (0, samples - len(audio))), FFT_SAMPLES // 2, "reflect")
    frames = sliding_window_view(padded, FFT_SAMPLES)[:-1:HOP_SAMPLES]
    spectrum = np.fft.rfft(frames * np.hanning(FFT_SAMPLES + 1)[:-1].astype(np.float32))
    return np.asarray(np.square(spectrum.real) + np.square(spectrum.imag))[None]


def log_mel(g: "Graph", bands: int) -> str:
    """The rest, in a graph whose input is "power"."""
    spectra = g.input("power", np.float32, 1, "frames", FFT_SAMPLES // 2 + 1)
    mel = g("MatMul", spectra, FeatureExtractor.get_mel_filters(RATE, FFT_SAMPLES, bands).T)
    level = g("Div", g("Log", g("Max", mel, 1e-10)), np.log(10))
    level = g("Max", level, g("Sub", g("ReduceMax", level), 8.0))
    return g("Div", g("Add", level, 4.0), 4.0)
