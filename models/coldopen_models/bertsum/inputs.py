"""Sentences into windows of model input. Training and scoring both build theirs here."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer

from coldopen.analysis import Scores
from coldopen.text.terms import centrality
from coldopen_models.sentences import stop_words

Floats = NDArray[np.float32]
Ints = NDArray[np.int64]

HEADS = tuple(field.name for field in fields(Scores) if field.name != "centrality")
WINDOW_TOKENS = 256
SENTENCE_TOKENS = 72  # A longer sentence loses its middle: its ends say whether it stands alone.
_PLACE_RATES = 0.5 ** np.arange(6)
CONTEXT_FEATURES = 4 + 2 * len(_PLACE_RATES)
MASKED = -10_000.0

# Typed transcripts have marks that a recogniser does not write. Removing them from all text
# makes what the model learns from look like what it is given.
_UNSPOKEN = re.compile(r"\[[^\]]{0,60}\]|[\"“”*_\\]|\b(?:u+[hm]+|erm)\b[,.]?", re.IGNORECASE)
_DASH = re.compile(r"\s+-+\s+|\s*[—–;]\s*")
_ELLIPSIS = re.compile(r"\.{2,}|…")


def as_spoken(text: str) -> str:
    text = _UNSPOKEN.sub("", text.replace("’", "'"))
    return " ".join(_ELLIPSIS.sub(".", _DASH.sub(", ", text)).split())


@dataclass(frozen=True)
class TokenWindow:
    """Consecutive sentences, each between its own start and end markers."""

    first: int
    ids: Ints
    positions: Ints
    segments: Ints
    attention: Floats  # (tokens, tokens), added to the attention scores.
    pooling: Floats  # (sentences, tokens): a sentence is its marker plus its tokens' mean.
    context: Floats  # (sentences, CONTEXT_FEATURES)

    @property
    def rows(self) -> slice:
        return slice(self.first, self.first + len(self.context))


class TokenizedEpisode:
    """An episode's tokens, and where each sentence stands in the episode as a whole."""

    def __init__(
        self, sentences: Sequence[str], tokenizer: Tokenizer, language: str, title: str
    ) -> None:
        spoken = [as_spoken(text) for text in sentences]
        half = SENTENCE_TOKENS // 2
        self._tokens = [
            ids if len(ids) <= SENTENCE_TOKENS else ids[:half] + ids[-half:]
            for ids in (encoding.ids for encoding in tokenizer.encode_batch_fast(spoken))
        ]
        self.centrality = centrality(spoken, stop_words(language), title)
        self._ends = np.cumsum([0, *map(len, self._tokens)])
        before, self.lengths = self._ends[:-1], np.diff(self._ends)
        self._context = np.column_stack(
            [
                np.log1p(np.minimum(before, 4000)) / 4 - 2,
                2 * np.exp(-before / 500),
                4 * np.array(self.centrality) - 1,
                np.log(self.lengths) - 3,
            ]
        )

    def ranges(self, overlap_tokens: int = 0) -> Iterator[range]:
        """Runs of sentences that each fill a window and together cover the episode."""
        first = stop = 0
        while stop < len(self._tokens):
            stop = int(np.searchsorted(self._ends, self._ends[first] + WINDOW_TOKENS, "right")) - 1
            yield range(first, stop)
            shared = int(np.searchsorted(self._ends, self._ends[stop] - overlap_tokens))
            first = max(first + 1, min(shared, stop - bool(overlap_tokens)))

    def window(self, rows: range, isolated: bool) -> TokenWindow:
        """`isolated` shows the encoder each sentence alone, as a frozen one was pretrained."""
        lengths = self.lengths[rows.start : rows.stop]
        order = np.arange(len(rows))
        owner = np.repeat(order, lengths)
        markers = np.cumsum(lengths) - lengths
        pooling = (owner == order[:, None]) / lengths[:, None]
        positions = np.arange(len(owner))
        if isolated:
            positions, segments = positions - markers[owner], np.zeros_like(owner)
        else:
            segments = owner % 2
            pooling[order, markers] += 1
        angles = order[:, None] * _PLACE_RATES
        context = np.hstack([self._context[rows.start : rows.stop], np.sin(angles), np.cos(angles)])
        return TokenWindow(
            first=rows.start,
            ids=np.concatenate([self._tokens[row] for row in rows], dtype=np.int64),
            positions=positions,
            segments=segments,
            attention=((owner != owner[:, None]) * (MASKED * isolated)).astype(np.float32),
            pooling=pooling.astype(np.float32),
            context=context.astype(np.float32),
        )
