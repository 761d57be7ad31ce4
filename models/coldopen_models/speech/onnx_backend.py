"""Whisper in ONNX Runtime on the CPU: greedy, batched, and aligned from the same pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path

import numpy as np
import tokenizers
from faster_whisper.tokenizer import Tokenizer

from coldopen_models.onnx_session import open_session
from coldopen_models.speech.backend import MAX_TOKENS, Batching, Hypothesis, prompt
from coldopen_models.speech.checkpoint import language_tokens, read_config
from coldopen_models.speech.dtw import token_starts
from coldopen_models.speech.guards import loop_start
from coldopen_models.speech.onnx_batch import Batch, Tensors, continuation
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
GLANCE_SAMPLES = 5 * RATE  # With frames in pairs, a third of that again.
CONFIRMED = 0.3  # At a glance English got at least this for being English, and others up to 0.23.
CACHED_FRAMES = 125  # Every length that is encoded is a multiple of it.
GUESSED_TOKENS = 10  # Checking this many at once takes little longer than writing one.


@dataclass(frozen=True)
class Encoded:
    memory: Tensors
    window: Window


@dataclass
class _Reading:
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
        self,
        encoded: Sequence[Encoded],
        tokenizer: Tokenizer,
        context: Sequence[int] = (),
        drafts: Sequence[Sequence[int]] = (),
    ) -> list[Hypothesis]:
        if not drafts:
            return self._decode(encoded, tokenizer, context, ())
        pairs = zip(encoded, drafts, strict=True)
        return [self._decode([one], tokenizer, context, draft)[0] for one, draft in pairs]

    def _decode(
        self,
        encoded: Sequence[Encoded],
        tokenizer: Tokenizer,
        context: Sequence[int],
        draft: Sequence[int],
    ) -> list[Hypothesis]:
        """A window that has a draft comes alone, since it advances at its own pace."""
        batch = Batch(self._decoder, self._embeddings, [one.memory for one in encoded])
        opening = prompt(tokenizer, context)
        # After its start token the model says whether there is speech, and in which language.
        asked = opening.index(tokenizer.sot), len(opening) - 1
        probabilities, attention = batch.step([opening] * len(encoded), asked)
        readings = [
            _Reading(
                one.window,
                float(first[tokenizer.no_speech]),
                float(first[tokenizer.language]) if self.multilingual else 1.0,
            )
            for one, first in zip(encoded, probabilities[:, 0], strict=True)
        ]
        active, place = list(readings), 1
        guessed: list[int] = []  # The decoder has seen them, and they are yet to be confirmed.
        probabilities[..., self._config["begin_suppress_tokens"]] = 0
        while True:
            chances = probabilities[:, place]
            chances[:, self._suppressed] = 0
            for row in reversed(range(len(active))):
                reading = active[row]
                token = int(chances[row, : tokenizer.eot + 1].argmax())
                full = len(opening) + len(reading.tokens) >= MAX_TOKENS
                stuck = full or loop_start(reading.tokens) is not None
                reading.tokens.append(token)
                reading.probabilities.append(float(chances[row, token]))
                reading.attention.append(attention[row, :, place])
                if token == tokenizer.eot or stuck:
                    batch.drop(row)
                    active[row] = active[-1]
                    active.pop()
            if not active:
                return [reading.hypothesis() for reading in readings]
            if guessed[:1] == active[0].tokens[-1:]:
                guessed, place = guessed[1:], place + 1
                continue
            batch.take_back(len(guessed))
            room = min(GUESSED_TOKENS, MAX_TOKENS - batch.position - 1)
            guessed, place = [*continuation(active[0].tokens, draft)[:room]], 0
            fed = [[reading.tokens[-1], *guessed] for reading in active]
            probabilities, attention = batch.step(fed, range(len(guessed) + 1))

    def _next_token(self, memory: Tensors, tokens: list[int]) -> Floats:
        batch = Batch(self._decoder, self._embeddings, [memory])
        return np.array(batch.step([tokens], [len(tokens) - 1])[0][0, 0])

    def first_token_chance(self, window: Window, tokenizer: Tokenizer, token: int) -> float:
        memory = self.encode(window).memory
        return float(self._next_token(memory, prompt(tokenizer, ()))[token])

    def languages(self, window: Window, expected: str | None = None) -> dict[str, float]:
        if expected:
            rough = self._languages(window, GLANCE_SAMPLES, 2)
            if rough.get(expected, 0) >= max(CONFIRMED, *rough.values()):
                return rough
        return self._languages(window, LANGUAGE_SAMPLES, 1)

    def _languages(self, window: Window, samples: int, stride: int) -> dict[str, float]:
        skip = max(window.samples.size - samples, 0) // 2
        memory = self._memory(window.audio[skip : skip + samples], samples, stride, 1)
        probabilities = self._next_token(memory, [self._config["decoder_start_token_id"]])
        ids = language_tokens(self.vocabulary)
        return {code: float(probabilities[token]) for code, token in ids.items()}
