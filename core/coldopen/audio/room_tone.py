"""The sound of a room when nobody speaks. A pause without it sounds like a dropout."""

import numpy as np

from coldopen.audio.reader import Samples

FRAME = 1024
QUIETEST_SHARE = 0.04
# Speech with no pause, or over music, has no quiet frames, and their like would be a loud hiss.
BELOW_SPEECH_DB = 30


def tone_spectrum(samples: Samples) -> Samples:
    """The amplitude at each frequency in the quietest frames, as if of white noise of power 1."""
    mono = np.pad(samples.mean(axis=0), (0, max(0, FRAME - samples.shape[1])))
    frames = mono[: len(mono) // FRAME * FRAME].reshape(-1, FRAME)
    powers = np.einsum("fn,fn->f", frames, frames) / FRAME
    window = np.hanning(FRAME)
    quietest = frames[powers <= np.quantile(powers, QUIETEST_SHARE)]
    density = np.square(np.abs(np.fft.rfft(quietest * window))).mean(axis=0) / (window @ window)
    allowed = np.quantile(powers, 0.9) * 10 ** (-BELOW_SPEECH_DB / 10)
    spectrum: Samples = np.sqrt(density * min(1, allowed / (density.mean() + 1e-30)))
    return spectrum.astype(np.float32)


def _noise(spectrum: Samples, length: int, seed: int) -> Samples:
    size = 1 << length.bit_length()  # Other sizes can be far slower to transform.
    white = np.fft.rfft(np.random.default_rng(seed).standard_normal(size))
    shape = np.interp(np.fft.rfftfreq(size), np.fft.rfftfreq(FRAME), spectrum)
    return np.fft.irfft(white * shape)[:length].astype(np.float32)


def room_tone(before: Samples, after: Samples, length: int) -> Samples:
    """Noise that passes from one spectrum to the other. A looped excerpt could repeat a breath."""
    turn = np.linspace(0, np.pi / 2, length, dtype=np.float32)
    return _noise(before, length, 0) * np.cos(turn) + _noise(after, length, 1) * np.sin(turn)
