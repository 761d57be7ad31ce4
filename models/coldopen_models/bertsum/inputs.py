"""Sentences into windows of model input. Training and scoring both build theirs here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

# The scorer's. `Scores` has those that the product reads.
HEADS = (
    *("overview", "hook", "promo", "story", "housekeeping", "boundary", "opens", "closes"),
    *("independent", "conclusive", "quote", "who", "show", "closer", "unsafe", "chosen"),
)
WINDOW_TOKENS = 512
SENTENCE_TOKENS = 72  # A longer sentence loses its middle: its ends say whether it stands alone.
PLACE_FEATURES = 3

# Typed transcripts have marks that a recogniser does not write. Removing them from all text
# makes what the model learns from look like what it is given.
_UNSPOKEN = re.compile(r"\[[^\]]{0,60}\]|[\"“”*_\\]|\b(?:u+[hm]+|erm)\b[,.]?", re.IGNORECASE)
_DASH = re.compile(r"\s+-+\s+|\s*[—–;]\s*")
_ELLIPSIS = re.compile(r"\.{2,}|…")


def as_spoken(text: str) -> str:
    text = _UNSPOKEN.sub("", text.replace("’", "'"))
    return " ".join(_ELLIPSIS.sub(".", _DASH.sub(", ", text)).split())


def read_tokenizer(path: Path) -> Tokenizer:
    tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_padding()
    tokenizer.no_truncation()
    tokenizer.encode_special_tokens = True  # A spoken "<s>" is text, and no marker.
    return tokenizer


@dataclass(frozen=True)
class TokenWindow:
    """Consecutive sentences, each after a marker, and then one end token."""

    ids: Ints
    lengths: Ints  # Of each sentence, with its marker.
    places: Floats  # (sentences, PLACE_FEATURES)

    @property
    def segments(self) -> Ints:
        return np.append(np.repeat(np.arange(len(self.lengths)) % 2, self.lengths), 1)

    @property
    def pooling(self) -> Floats:
        """(sentences, tokens): a sentence is its marker plus the mean of its tokens."""
        rows = np.arange(len(self.lengths))
        owner = np.append(np.repeat(rows, self.lengths), -1)
        pooling: Floats = ((owner == rows[:, None]) / self.lengths[:, None]).astype(np.float32)
        pooling[rows, np.cumsum(self.lengths) - self.lengths] += 1
        return pooling


class TokenizedEpisode:
    """An episode's tokens, and where each sentence stands in it."""

    def __init__(self, sentences: Sequence[str], tokenizer: Tokenizer) -> None:
        marker, self._end = tokenizer.encode("").ids
        spoken, half = [f" {as_spoken(text)}" for text in sentences], SENTENCE_TOKENS // 2
        encoded = (e.ids for e in tokenizer.encode_batch_fast(spoken, add_special_tokens=False))
        self._tokens = [
            np.array([marker, *(ids if len(ids) <= 2 * half else ids[:half] + ids[-half:])])
            for ids in encoded
        ]
        self._ends = np.cumsum([0, *map(len, self._tokens)])
        before, self.lengths = self._ends[:-1], np.diff(self._ends)
        self._places = np.column_stack(
            [
                np.log1p(np.minimum(before, 4000)) / 4 - 2,
                2 * np.exp(-before / 500),
                np.log(self.lengths) - 3,
            ]
        ).astype(np.float32)

    def ranges(self, overlap: int = 0, first_size: int = WINDOW_TOKENS) -> Iterator[range]:
        """Runs of sentences that each fill a window and together cover the episode."""
        first, stop, room = 0, 0, first_size
        while stop < len(self._tokens):
            fitting = int(np.searchsorted(self._ends, self._ends[first] + room)) - 1
            stop = max(first + 1, fitting)
            yield range(first, stop)
            shared = int(np.searchsorted(self._ends, self._ends[stop] - overlap))
            first, room = max(first + 1, shared), WINDOW_TOKENS

    def window(self, rows: range) -> TokenWindow:
        part = slice(rows.start, rows.stop)
        ids = np.concatenate([*self._tokens[part], [self._end]], dtype=np.int64)
        return TokenWindow(ids, self.lengths[part], self._places[part])
