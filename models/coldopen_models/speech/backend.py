"""What the recognizer needs from a runtime for Whisper."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import tokenizers
from faster_whisper.tokenizer import Tokenizer

from coldopen_models.speech.windows import Window

MAX_TOKENS = 448  # The decoder's positions, prompt included.


@dataclass(frozen=True)
class Hypothesis:
    """The text tokens that a model heard in one window."""

    tokens: list[int]
    probabilities: list[float]
    times: list[float]  # Seconds into the window where each token starts, and the last one ends.
    no_speech: float
    in_language: float = 1.0  # The model's belief that the window is in the language asked for.


class Batching(NamedTuple):
    windows: int  # The most in a batch.
    at_once: int  # The batches that are worked on together.


class Backend(Protocol):
    vocabulary: tokenizers.Tokenizer
    multilingual: bool
    bands: int  # Of its spectrogram.
    batching: Batching

    def encode(self, window: Window, *, careful: bool = False) -> Any:
        """The part of the work that needs no other window. `careful` takes no shortcut."""

    def decode(
        self,
        encoded: Sequence[Any],
        tokenizer: Tokenizer,
        context: Sequence[int] = (),
        drafts: Sequence[Sequence[int]] = (),
    ) -> list[Hypothesis]:
        """Reads encoded windows, as if the `context` tokens had been said before each.

        `drafts` are the tokens expected in each. They may save time, and do not sway the reading.
        """

    def first_token_chance(self, window: Window, tokenizer: Tokenizer, token: int) -> float:
        """The probability that the window's text starts with a token, even a suppressed one."""

    def languages(self, window: Window, expected: str | None = None) -> dict[str, float]:
        """Each language's probability: a rough one, if that confirms the `expected` language."""


def prompt(tokenizer: Tokenizer, context: Sequence[int]) -> list[int]:
    before = [tokenizer.sot_prev, *context] if context else []
    return [*before, *tokenizer.sot_sequence, tokenizer.no_timestamps]
