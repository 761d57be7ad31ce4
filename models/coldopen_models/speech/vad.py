"""Scores audio for speech, frame by frame, with Silero's detector.

Its memory is kept short. After many seconds of music or room tone it comes to expect more of the
same, and misses the first words. Short runs can also be scored side by side.
"""

from collections.abc import Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from coldopen_models.onnx_session import open_session
from coldopen_models.speech.windows import FRAME_SAMPLES, Floats, Frame, amplified, frames_of

CONTEXT_SAMPLES = 64  # The detector sees this much of the frame before.
RUN_FRAMES = 256  # Scored with one memory, and at one level.
WARM_UP_FRAMES = 32  # Heard before each run.


class VoiceDetector:
    def __init__(self, graphs: tuple[bytes, bytes]) -> None:
        self.graphs = graphs
        self._features, self._scores = map(open_session, graphs)

    def frames(self, audio: Floats, first: int = 0) -> Iterator[Frame]:
        """The frames of an excerpt that begins at position `first`."""
        return frames_of(audio, self.scores(audio), first)

    def scores(self, audio: Floats, lead: int = 0) -> Floats:
        """A score for each frame that follows `lead` samples, which only set the scene."""
        frames = -(-(len(audio) - lead) // FRAME_SAMPLES)
        if frames <= 0:
            return np.zeros(0, np.float32)
        step, before = RUN_FRAMES * FRAME_SAMPLES, WARM_UP_FRAMES * FRAME_SAMPLES + CONTEXT_SAMPLES
        runs = []
        for start in range(lead, len(audio), step):
            heard = amplified(audio[max(start - before, 0) : start + step])
            early = max(before - start, 0)
            heard = np.pad(heard, (early, before + step - early - len(heard)))
            rows = sliding_window_view(heard, CONTEXT_SAMPLES + FRAME_SAMPLES)[::FRAME_SAMPLES]
            runs += self._features.run(None, {"rows": rows.copy()})
        [scores] = self._scores.run(None, {"features": np.stack(runs, axis=1)})
        return np.asarray(scores[WARM_UP_FRAMES:, 0, :, 0].T.ravel()[:frames])
