"""How alike two stretches of English talk are in meaning, even where they share no word."""

from collections.abc import Sequence
from functools import cache
from itertools import chain
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coldopen.columns import Numbers
from coldopen.text.english import USAGE_FILE, VECTORS_FILE

Reach = tuple[int, int]  # In words from the start of a sentence.

VECTOR_LENGTH = 127
_COMMON_RATE = 1e-3  # A word said this often in the episode counts half.


@cache
def _vectors(tables: Path) -> tuple[dict[str, int], NDArray[np.int8]]:
    lines = (tables / USAGE_FILE).read_text("utf-8").splitlines()[1:]  # Its figures are not needed.
    rows = {line.partition("\t")[0]: row for row, line in enumerate(lines)}
    return rows, np.load(tables / VECTORS_FILE)


def word_vectors(words: Sequence[str], tables: Path) -> Numbers:
    """Each of length 1, or 0 for a word that the table lacks."""
    rows, vectors = _vectors(tables)
    places = np.array([rows.get(word, -1) for word in words], np.intp)
    return np.asarray(vectors[places] * (places >= 0)[:, None] / VECTOR_LENGTH)


def _running(known: Sequence[Sequence[int]], vectors: NDArray[np.generic]) -> Numbers:
    """The sum of the words' vectors before each sentence, and then of all."""
    rows = np.array([*chain(*known)], np.intp)
    sums = np.cumsum(np.vstack([np.zeros(vectors.shape[1]), vectors[rows]]), axis=0)
    return np.asarray(sums[np.cumsum([0, *map(len, known)])])


def sentence_vectors(sentences: Sequence[Sequence[str]], tables: Path) -> Numbers:
    """What sets each sentence's words apart from the whole text's."""
    rows, vectors = _vectors(tables)
    known = [[rows[word] for word in words if word in rows] for words in sentences]
    sizes = VECTOR_LENGTH * np.sqrt([len(own) + 1 for own in known])
    found = np.diff(_running(known, vectors), axis=0) / sizes[:, None]
    return np.asarray(found - found.mean(axis=0))


class Meaning:
    def __init__(self, sentences: Sequence[Sequence[str]], edges: Numbers, tables: Path) -> None:
        """`edges` counts the words before each sentence, and then all of them."""
        rows, vectors = _vectors(tables)
        known = [[rows[word] for word in words if word in rows] for words in sentences]
        rates = np.bincount([*chain(*known)], minlength=len(rows)) / edges[-1]
        running = _running(known, vectors * (_COMMON_RATE / (_COMMON_RATE + rates))[:, None])
        # What the whole episode is about tells no part from another.
        self._running = running - np.outer(edges / edges[-1], running[-1])
        self._edges = edges

    def likeness(self, one: Reach, other: Reach) -> Numbers:
        """A cosine for each sentence."""
        return np.asarray((self._direction(one) * self._direction(other)).sum(axis=1))

    def _direction(self, reach: Reach) -> Numbers:
        places = self._edges[:-1]
        first, stop = (np.searchsorted(places, places + offset) for offset in reach)
        total = self._running[stop] - self._running[first]
        return np.asarray(total / (np.linalg.norm(total, axis=1, keepdims=True) + 1e-6))
