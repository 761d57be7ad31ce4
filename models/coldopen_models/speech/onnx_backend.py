"""Whisper in ONNX Runtime on the CPU: greedy, batched, and aligned from the same pass."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np
import onnxruntime
import tokenizers
from faster_whisper.tokenizer import Tokenizer
from numpy.typing import NDArray

from coldopen_models.speech.backend import MAX_TOKENS, Hypothesis, prompt
from coldopen_models.speech.checkpoint import read_config
from coldopen_models.speech.dtw import token_starts
from coldopen_models.speech.guards import loop_start
from coldopen_models.speech.windows import RATE, WINDOW_SAMPLES, Floats, Window

ENCODER_FILE = "encoder.onnx"
DECODER_FILE = "decoder.onnx"
EMBEDDINGS_FILE = "embeddings.npy"

FFT_SAMPLES = 400
HOP_SAMPLES = 160
HEAD_SIZE = 64  # In every size of Whisper.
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
        return Hypothesis(tokens, probabilities, (times / RATE).tolist(), self.no_speech)


class _Batch:
    """The decoder's state for windows that advance together."""

    def __init__(self, session: Any, embeddings: NDArray[Any], memories: list[Tensors]) -> None:
        self._session, self._embeddings = session, embeddings
        self._names = [entry.name for entry in session.get_inputs()]
        self._memory = [np.concatenate(parts) for parts in zip(*memories, strict=True)]
        empty = np.zeros((*self._memory[0].shape[:2], 0, HEAD_SIZE), np.float32)
        self._past = [empty] * (len(session.get_outputs()) - 2)
        self.position = 0

    def step(self, tokens: list[list[int]]) -> tuple[Floats, Floats]:
        """For each window, the next token's probabilities and the aligning heads' attention."""
        embedded = self._embeddings[np.array(tokens)].astype(np.float32)
        start, self.position = self.position, self.position + len(tokens[0])
        values = [embedded, np.arange(start, self.position), *self._memory, *self._past]
        inputs = dict(zip(self._names, values, strict=True))
        probabilities, attention, *self._past = self._session.run(None, inputs)
        return probabilities, attention[:, :, -1].copy()

    def keep(self, rows: list[int]) -> None:
        self._memory = [tensor[rows] for tensor in self._memory]
        self._past = [tensor[rows] for tensor in self._past]


class OnnxBackend:
    def __init__(self, folder: Path, threads: int) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = threads
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        # The graphs are written in their final form, and a plan for each shape would only pile up.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        self._encoder, self._decoder = (
            onnxruntime.InferenceSession(folder / name, options, ["CPUExecutionProvider"])
            for name in (ENCODER_FILE, DECODER_FILE)
        )
        self._embeddings = np.load(folder / EMBEDDINGS_FILE, mmap_mode="r")
        self._config = read_config(folder)
        self._suppressed = np.array(self._config["suppress_tokens"])
        self.vocabulary = tokenizers.Tokenizer.from_file(str(folder / "tokenizer.json"))
        self.multilingual = "lang_to_id" in self._config

    def _memory(self, audio: Floats, samples: int, stride: int) -> Tensors:
        padded = np.pad(np.pad(audio, (0, samples - len(audio))), FFT_SAMPLES // 2, "reflect")
        frames = np.lib.stride_tricks.sliding_window_view(padded, FFT_SAMPLES)[:-1:HOP_SAMPLES]
        spectrum = np.fft.rfft(frames * np.hanning(FFT_SAMPLES + 1)[:-1].astype(np.float32))
        power = np.square(spectrum.real) + np.square(spectrum.imag)
        return list(self._encoder.run(None, {"power": power[None], "stride": np.array([stride])}))

    def encode(self, window: Window, *, careful: bool = False) -> Encoded:
        return Encoded(self._memory(window.audio, WINDOW_SAMPLES, 1 if careful else 2), window)

    def decode(
        self, encoded: Sequence[Encoded], tokenizer: Tokenizer, context: Sequence[int] = ()
    ) -> list[Hypothesis]:
        batch = _Batch(self._decoder, self._embeddings, [one.memory for one in encoded])
        opening = prompt(tokenizer, context)
        split = opening.index(tokenizer.sot) + 1  # Here the model says whether there is speech.
        silent = batch.step([opening[:split]] * len(encoded))[0][:, tokenizer.no_speech].tolist()
        probabilities, attention = batch.step([opening[split:]] * len(encoded))
        drafts = active = [_Draft(one.window, p) for one, p in zip(encoded, silent, strict=True)]
        probabilities[:, self._config["begin_suppress_tokens"]] = 0
        while True:
            probabilities[:, self._suppressed] = 0
            going = []
            for row, draft in enumerate(active):
                token = int(probabilities[row, : tokenizer.eot + 1].argmax())
                draft.tokens.append(token)
                draft.probabilities.append(float(probabilities[row, token]))
                draft.attention.append(attention[row])
                stuck = loop_start(draft.tokens[:-1]) is not None or batch.position >= MAX_TOKENS
                if token != tokenizer.eot and not stuck:
                    going.append(row)
            if not going:
                return [draft.hypothesis() for draft in drafts]
            if len(going) < len(active):
                batch.keep(going)
                active = [active[row] for row in going]
            probabilities, attention = batch.step([draft.tokens[-1:] for draft in active])

    def first_token_chance(self, encoded: Encoded, tokenizer: Tokenizer, token: int) -> float:
        batch = _Batch(self._decoder, self._embeddings, [encoded.memory])
        return float(batch.step([prompt(tokenizer, ())])[0][0, token])

    def languages(self, window: Window) -> dict[str, float]:
        skip = max(window.samples.size - LANGUAGE_SAMPLES, 0) // 2
        memory = self._memory(window.audio[skip : skip + LANGUAGE_SAMPLES], LANGUAGE_SAMPLES, 1)
        batch = _Batch(self._decoder, self._embeddings, [memory])
        [probabilities], _ = batch.step([[self._config["decoder_start_token_id"]]])
        ids = self._config["lang_to_id"]
        return {name[2:-2]: float(probabilities[token]) for name, token in ids.items()}
