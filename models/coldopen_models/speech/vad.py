"""Scores a stream of audio for speech, frame by frame, with Silero's detector."""

from collections.abc import Iterable, Iterator

import numpy as np
from faster_whisper.vad import get_vad_model

from coldopen_models.speech.windows import FRAME_SAMPLES, Floats, Frame, amplified

CONTEXT_SAMPLES = 64  # The detector sees this much of the frame before.
STRETCH_SAMPLES = 256 * FRAME_SAMPLES  # Scored at once, and at one level.


class VoiceDetector:
    def __init__(self) -> None:
        self._session = get_vad_model().session

    def frames(self, blocks: Iterable[Floats], first: int = 0) -> Iterator[Frame]:
        """The frames of audio that begins at position `first`."""
        hidden = cell = np.zeros((1, 1, 128), np.float32)
        context = np.zeros(CONTEXT_SAMPLES, np.float32)
        for stretch in _stretches(blocks):
            audio = np.concatenate([context, amplified(stretch)])
            context = audio[-CONTEXT_SAMPLES:]
            rows = np.lib.stride_tricks.sliding_window_view(audio, CONTEXT_SAMPLES + FRAME_SAMPLES)
            inputs = {"input": rows[::FRAME_SAMPLES].copy(), "h": hidden, "c": cell}
            scores, hidden, cell = self._session.run(None, inputs)
            for samples, voice in zip(
                stretch.reshape(-1, FRAME_SAMPLES), scores.tolist(), strict=True
            ):
                yield Frame(first, samples, voice)
                first += 1


def _stretches(blocks: Iterable[Floats]) -> Iterator[Floats]:
    held = np.zeros(0, np.float32)
    for block in blocks:
        held = np.concatenate([held, block])
        while len(held) >= STRETCH_SAMPLES:
            yield held[:STRETCH_SAMPLES]
            held = held[STRETCH_SAMPLES:]
    if len(held):
        yield np.pad(held, (0, -len(held) % FRAME_SAMPLES))
