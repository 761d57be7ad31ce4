"""Whisper in CTranslate2: on a GPU, and for models that are published in its format."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from faster_whisper import WhisperModel
from faster_whisper.tokenizer import Tokenizer

from coldopen_models.speech.backend import MAX_TOKENS, Hypothesis, prompt
from coldopen_models.speech.windows import RATE, WINDOW_SAMPLES, Floats, Window

MEL_FRAMES_A_SECOND = 100
ENCODER_FRAMES_A_SECOND = 50
CAREFUL_BEAMS = 5

# The spectrogram, its frames of audio, and whether to take care.
Encoded = tuple[Floats, int, bool]


class CTranslate2Backend:
    def __init__(self, folder: Path, device: str, lanes: int, threads: int) -> None:
        on_gpu = device == "cuda"
        self._whisper = WhisperModel(
            str(folder),
            device=device,
            compute_type="float16" if on_gpu else "int8",
            cpu_threads=threads,
            num_workers=1 if on_gpu else lanes,
        )
        self.vocabulary = self._whisper.hf_tokenizer
        self.multilingual: bool = self._whisper.model.is_multilingual
        if on_gpu:  # Missing CUDA libraries show only at the first inference.
            self._whisper.encode(self._features(np.zeros(RATE, np.float32)))

    def _features(self, audio: Floats) -> Floats:
        padded = np.pad(audio, (0, WINDOW_SAMPLES - len(audio)))
        return np.asarray(self._whisper.feature_extractor(padded, padding=0), np.float32)

    def encode(self, window: Window, *, careful: bool = False) -> Encoded:
        # The encoder itself waits for `decode`, because a GPU wants the whole batch at once.
        frames = window.samples.size * MEL_FRAMES_A_SECOND // RATE
        # Alignment fails on a window that is shorter than its filter.
        return self._features(window.audio), max(frames, MEL_FRAMES_A_SECOND // 2), careful

    def decode(
        self, encoded: Sequence[Encoded], tokenizer: Tokenizer, context: Sequence[int] = ()
    ) -> list[Hypothesis]:
        features, frames, careful = zip(*encoded, strict=True)
        states = self._whisper.encode(np.stack(features))
        results = self._whisper.model.generate(
            states,
            [prompt(tokenizer, context)] * len(encoded),
            beam_size=CAREFUL_BEAMS if any(careful) else 1,
            max_length=MAX_TOKENS,
            return_no_speech_prob=True,
        )
        texts = [[t for t in result.sequences_ids[0] if t < tokenizer.eot] for result in results]
        alignments = self._whisper.model.align(
            states,
            tokenizer.sot_sequence,
            [tokens or tokenizer.encode(".") for tokens in texts],
            list(frames),
        )
        hypotheses = []
        for tokens, result, alignment in zip(texts, results, alignments, strict=True):
            rows, columns = np.array(alignment.alignments).T
            starts = columns[np.searchsorted(rows, np.arange(len(tokens) + 1))]
            times = (starts / ENCODER_FRAMES_A_SECOND).tolist()
            probabilities = alignment.text_token_probs[: len(tokens)]
            hypotheses.append(Hypothesis(tokens, probabilities, times, result.no_speech_prob))
        return hypotheses

    def first_token_chance(self, encoded: Encoded, tokenizer: Tokenizer, token: int) -> float:
        features, frames, _ = encoded
        states = self._whisper.encode(features)
        [aligned] = self._whisper.model.align(states, tokenizer.sot_sequence, [[token]], frames)
        return float(aligned.text_token_probs[0])

    def languages(self, window: Window) -> dict[str, float]:
        states = self._whisper.encode(self._features(window.audio))
        return {name[2:-2]: p for name, p in self._whisper.model.detect_language(states)[0]}
