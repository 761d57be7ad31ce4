"""Whisper in ONNX Runtime on the CPU: greedy, batched, and aligned from the same pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from coldopen_models.onnx_session import open_session
from coldopen_models.speech.backend import MAX_TOKENS, Batching, Hypothesis, prompt
from coldopen_models.speech.checkpoint import HEAD_SIZE, language_tokens, read_config
from coldopen_models.speech.dtw import token_starts
from coldopen_models.speech.guards import loop_start
from coldopen_models.speech.sparse_attention import pattern
from coldopen_models.speech.spectrogram import power
from coldopen_models.speech.windows import RATE, WINDOW_SAMPLES, Floats, Window

ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
EMBEDDINGS_FILE = "embeddings.npy"

# A batch shares each reading of the decoder's weights. Its memory grows with the decoder's layers
# times their width, and this much of that is 12 windows of `base`.
BATCH_CHANNELS = 12 * 6 * 512
LEAST_BATCH_WINDOWS = 6
FAR_STEP = 5
LANGUAGE_SAMPLES = 10 * RATE  # Enough to tell a language, at a quarter of a window's cost.

Tensors = list[NDArray[Any]]


@dataclass(frozen=True)
class Encoded:
    memory: Tensors
    window: Window


@dataclass
class _Draft:
    window: Window
    no_speech: float
    in_language: float
    tokens: list[int] = field(default_factory=list)
    probabilities: list[float] = field(default_factory=list)
    attention: list[Floats] = field(default_factory=list)

    def hypothesis(self) -> Hypothesis:
        attention = np.array(self.attention)
        samples_a_frame = WINDOW_SAMPLES // attention.shape[2]
        heard = attention[:, :, : -(-self.window.samples.size // samples_a_frame)]
        times = token_starts(heard / (heard.sum(axis=2, keepdims=True) + 1e-9)) * samples_a_frame
        # The last step chose to stop, or was stopped: its start is where the text ends.
        tokens, probabilities = self.tokens[:-1], self.probabilities[:-1]
        seconds = (times / RATE).tolist()
        return Hypothesis(tokens, probabilities, seconds, self.no_speech, self.in_language)


class _Batch:
    """The decoder's state for windows that advance together."""

    def __init__(self, session: Any, embeddings: NDArray[Any], memories: list[Tensors]) -> None:
        self._session, self._embeddings = session, embeddings
        self._names = [entry.name for entry in session.get_inputs()]
        self._memory = [np.concatenate(parts) for parts in zip(*memories, strict=True)]
        empty = np.zeros((*self._memory[0].shape[:2], 0, HEAD_SIZE), np.float32)
        self._past = [empty] * (len(session.get_outputs()) - 2)
        self.position = 0

    def step(self, tokens: list[list[int]], asked: Sequence[int] = (0,)) -> tuple[Floats, Floats]:
        """For each window, the probabilities after the `asked` tokens, and where it looks."""
        embedded = self._embeddings[np.array(tokens)].astype(np.float32)
        start, self.position = self.position, self.position + len(tokens[0])
        places = np.arange(start, self.position), np.array(asked)
        inputs = dict(
            zip(self._names, [embedded, *places, *self._memory, *self._past], strict=True)
        )
        probabilities, attention, *self._past = self._session.run(None, inputs)
        return probabilities, attention.copy()

    def drop(self, row: int) -> None:
        """The last row takes its place, so that no other is copied."""
        for tensors in (self._memory, self._past):
            for index, tensor in enumerate(tensors):
                tensor[row] = tensor[-1]
                tensors[index] = tensor[:-1]


_vocabulary = cache(tokenizers.Tokenizer.from_buffer)  # Models of several sizes share one.


class OnnxBackend:
    def __init__(self, folder: Path, lanes: int, threads: int) -> None:
        self._encoder, self._decoder = (  # Their graphs are written in their final form.
            open_session(folder / name, threads, optimise=False)
            for name in (ENCODER_FILE, DECODER_FILE)
        )
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")
        self._config = read_config(folder)
        self._suppressed = np.array(self._config["suppress_tokens"], np.int64)
        self.vocabulary = _vocabulary((folder / "tokenizer.json").read_bytes())
        self.multilingual: bool = self._config["is_multilingual"]
        self.bands: int = self._config["num_mel_bins"]
        channels = self._config["decoder_layers"] * self._config["d_model"]
        self.batching = Batching(max(BATCH_CHANNELS // channels, LEAST_BATCH_WINDOWS), lanes)

    def _memory(self, audio: Floats, samples: int, stride: int, step: int) -> Tensors:
        spectra = power(audio, samples)
        seen, bias = pattern(spectra.shape[1] // 2, step)
        inputs = {"power": spectra, "stride": np.array([stride]), "seen": seen, "bias": bias}
        return list(self._encoder.run(None, inputs))

    def encode(self, window: Window, *, careful: bool = False) -> Encoded:
        shortcuts = (1, 1) if careful else (2, FAR_STEP)
        return Encoded(self._memory(window.audio, WINDOW_SAMPLES, *shortcuts), window)

    def decode(
        self, encoded: Sequence[Encoded], tokenizer: Tokenizer, context: Sequence[int] = ()
    ) -> list[Hypothesis]:
        batch = _Batch(self._decoder, self._embeddings, [one.memory for one in encoded])
        opening = prompt(tokenizer, context)
        # After its start token the model says whether there is speech, and in which language.
        asked = opening.index(tokenizer.sot), len(opening) - 1
        probabilities, attention = batch.step([opening] * len(encoded), asked)
        drafts = [
            _Draft(
                one.window,
                float(first[tokenizer.no_speech]),
                float(first[tokenizer.language]) if self.multilingual else 1.0,
            )
            for one, first in zip(encoded, probabilities[:, 0], strict=True)
        ]
        active = list(drafts)
        probabilities[..., self._config["begin_suppress_tokens"]] = 0
        while True:
            probabilities[..., self._suppressed] = 0
            for row in reversed(range(len(active))):
                draft = active[row]
                token = int(probabilities[row, -1, : tokenizer.eot + 1].argmax())
                stuck = loop_start(draft.tokens) is not None or batch.position >= MAX_TOKENS
                draft.tokens.append(token)
                draft.probabilities.append(float(probabilities[row, -1, token]))
                draft.attention.append(attention[row])
                if token == tokenizer.eot or stuck:
                    batch.drop(row)
                    active[row] = active[-1]
                    active.pop()
            if not active:
                return [draft.hypothesis() for draft in drafts]
            probabilities, attention = batch.step([draft.tokens[-1:] for draft in active])

    def _next_token(self, memory: Tensors, tokens: list[int]) -> Floats:
        batch = _Batch(self._decoder, self._embeddings, [memory])
        return np.array(batch.step([tokens], [len(tokens) - 1])[0][0, 0])

    def first_token_chance(self, window: Window, tokenizer: Tokenizer, token: int) -> float:
        memory = self.encode(window).memory
        return float(self._next_token(memory, prompt(tokenizer, ()))[token])

    def languages(self, window: Window) -> dict[str, float]:
        skip = max(window.samples.size - LANGUAGE_SAMPLES, 0) // 2
        memory = self._memory(window.audio[skip : skip + LANGUAGE_SAMPLES], LANGUAGE_SAMPLES, 1, 1)
        probabilities = self._next_token(memory, [self._config["decoder_start_token_id"]])
        ids = language_tokens(self.vocabulary)
        return {code: float(probabilities[token]) for code, token in ids.items()}
