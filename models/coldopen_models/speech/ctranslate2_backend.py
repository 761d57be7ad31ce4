"""Whisper in CTranslate2: on a GPU, and for models that are published in its format."""

from collections.abc import Sequence
from pathlib import Path
from threading import Semaphore

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from coldopen_models.onnx_graph import Graph
from coldopen_models.onnx_session import open_session
from coldopen_models.speech import gpu
from coldopen_models.speech.backend import MAX_TOKENS, Batching, Hypothesis, prompt
from coldopen_models.speech.model_cache import READY_FILE
from coldopen_models.speech.spectrogram import log_mel, power
from coldopen_models.speech.windows import RATE, WINDOW_SAMPLES, Floats, Window

MEL_FRAMES_A_SECOND = 100
ENCODER_FRAMES_A_SECOND = 50
CAREFUL_BEAMS = 5

CPU_BATCH_WINDOWS = 8
# Larger batches gain little, and keep the GPU waiting for the first and the scorer for the last.
MOST_GPU_BATCH_WINDOWS = 32
GPU_BATCHES = 2  # At once: one's small decoding steps leave room for the other's encoder.
# A window's attention and cached keys grow with the model. These are estimates, on the high side.
WINDOW_SHARE_OF_WEIGHTS = 0.25
LEAST_WINDOW_BYTES = 250 * 1000**2

# The spectrogram, its frames of audio, and whether to take care.
Encoded = tuple[Floats, int, bool]


def gpu_batch_windows(free_bytes: int, weight_bytes: int) -> int:
    each = max(WINDOW_SHARE_OF_WEIGHTS * weight_bytes, LEAST_WINDOW_BYTES)
    return min(max(int(free_bytes / GPU_BATCHES / each), 1), MOST_GPU_BATCH_WINDOWS)


class CTranslate2Backend:
    def __init__(self, folder: Path, device: str, lanes: int, threads: int) -> None:
        on_gpu = device == "cuda"
        at_once = GPU_BATCHES if on_gpu else lanes
        if on_gpu and not gpu.load_cublas():
            raise RuntimeError(f"CUDA 12's cuBLAS is missing; {gpu.INSTALL}")
        self._whisper = WhisperModel(
            str(folder),
            device=device,
            compute_type="float16" if on_gpu else "int8",
            cpu_threads=threads,
            num_workers=at_once,
        )
        self.vocabulary = self._whisper.hf_tokenizer
        self.multilingual: bool = self._whisper.model.is_multilingual
        self.bands: int = self._whisper.model.n_mels
        self.batching = Batching(CPU_BATCH_WINDOWS, at_once)
        # A batch holds its memory from its encoding on, even while it waits for its next turn.
        self._turns = Semaphore(at_once)

        g = Graph()
        graph = g.model([g("Transpose", log_mel(g, self.bands), perm=[0, 2, 1])])
        self._log_mel = open_session(graph.SerializeToString())
        if on_gpu:  # Missing CUDA libraries show only at the first inference.
            self._whisper.encode(self._features(np.zeros(RATE, np.float32)))
            weights = (folder / READY_FILE).stat().st_size
            self.batching = Batching(gpu_batch_windows(gpu.free_bytes(), weights), at_once)

    def _features(self, audio: Floats) -> Floats:
        return np.asarray(self._log_mel.run(None, {"power": power(audio, WINDOW_SAMPLES)})[0][0])

    def encode(self, window: Window, *, careful: bool = False) -> Encoded:
        # The encoder itself waits for `decode`, because a GPU wants the whole batch at once.
        frames = window.samples.size * MEL_FRAMES_A_SECOND // RATE
        # Alignment fails on a window that is shorter than its filter.
        return self._features(window.audio), max(frames, MEL_FRAMES_A_SECOND // 2), careful

    def decode(
        self,
        encoded: Sequence[Encoded],
        tokenizer: Tokenizer,
        context: Sequence[int] = (),
        drafts: Sequence[Sequence[int]] = (),
    ) -> list[Hypothesis]:
        careful = any(one[2] for one in encoded)
        size = max(self.batching.windows // (CAREFUL_BEAMS if careful else 1), 1)
        with self._turns:
            return [
                hypothesis
                for first in range(0, len(encoded), size)
                for hypothesis in self._decode(encoded[first : first + size], tokenizer, context)
            ]

    def _decode(
        self, encoded: Sequence[Encoded], tokenizer: Tokenizer, context: Sequence[int]
    ) -> list[Hypothesis]:
        features, frames, careful = zip(*encoded, strict=True)
        model, opening = self._whisper.model, prompt(tokenizer, context)
        states = self._whisper.encode(np.stack(features))
        results = model.generate(
            states,
            [opening] * len(encoded),
            beam_size=CAREFUL_BEAMS if any(careful) else 1,
            max_length=2 * (MAX_TOKENS - len(opening) - 1),  # It writes half as many at most.
            return_no_speech_prob=True,
        )
        texts = [[t for t in result.sequences_ids[0] if t < tokenizer.eot] for result in results]
        alignments = model.align(
            states,
            tokenizer.sot_sequence,
            [tokens or tokenizer.encode(".") for tokens in texts],
            list(frames),
        )
        own = [1.0] * len(encoded)
        if self.multilingual:
            name = f"<|{tokenizer.language_code}|>"
            own = [dict(chances)[name] for chances in model.detect_language(states)]
        hypotheses = []
        for tokens, result, alignment, chance in zip(texts, results, alignments, own, strict=True):
            rows, columns = np.array(alignment.alignments).T
            starts = columns[np.searchsorted(rows, np.arange(len(tokens) + 1))]
            times = (starts / ENCODER_FRAMES_A_SECOND).tolist()
            sure = alignment.text_token_probs[: len(tokens)]
            hypotheses.append(Hypothesis(tokens, sure, times, result.no_speech_prob, chance))
        return hypotheses

    def first_token_chance(self, window: Window, tokenizer: Tokenizer, token: int) -> float:
        features, frames, _ = self.encode(window)
        states = self._whisper.encode(features)
        [aligned] = self._whisper.model.align(states, tokenizer.sot_sequence, [[token]], frames)
        return float(aligned.text_token_probs[0])

    def languages(self, window: Window, expected: str | None = None) -> dict[str, float]:
        states = self._whisper.encode(self._features(window.audio))
        return {name[2:-2]: p for name, p in self._whisper.model.detect_language(states)[0]}
