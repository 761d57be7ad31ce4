"""What the network sees of each sentence: its cue words, and how it coheres with the rest."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, pairwise
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from coldopen.columns import Indices, Numbers
from coldopen.text.english import EMPTY_WORDS
from coldopen.text.terms import terms
from coldopen.text.word_vectors import Meaning

_CHAIN_REACHES = (100, 300)  # In words, as are the stretches that are compared.
_STEM_LETTERS = 6
_COMPARED = (
    *(((-reach, 0), (0, reach)) for reach in (80, 200, 400)),
    ((0, 50), (-250, 0)),
    ((0, 50), (50, 300)),
    ((-50, 0), (-300, -50)),
    ((-50, 0), (0, 250)),
)


def is_question(text: str) -> bool:
    return any(mark in text for mark in "?？؟") and not text.endswith((", right?", "you know?"))


def cues_in(words: Sequence[str]) -> list[str]:
    """A sentence's words and pairs of words. `^` marks its start."""
    return [*words, *map(" ".join, pairwise(["^", *words]))]


@dataclass(frozen=True)
class Features:
    cues: Indices  # Rows of the cue table, one sentence's after another's.
    counts: Indices  # How many of them each sentence has.
    numbers: NDArray[np.float32]  # A row a sentence.

    @classmethod
    def of(cls, texts: Sequence[str], cues: Mapping[str, int], tables: Path | None) -> Self:
        """The cues and tables are English: another language has none."""
        words = [terms(text) for text in texts]
        known = [sorted({cues[cue] for cue in cues_in(own) if cue in cues}) for own in words]
        lengths = np.array([len(own) or 1 for own in words], np.float64)
        edges = np.concatenate([[0], np.cumsum(lengths)])
        content = [[w for w in own if w not in EMPTY_WORDS] for own in words] if tables else words
        meaning = tables and Meaning(words, edges, tables)
        likeness = [meaning.likeness(*pair) if meaning else 0 * lengths for pair in _COMPARED]
        numbers = [
            np.full(len(texts), tables is None),
            np.log(lengths) - 2.5,
            2.0 * np.array([*map(is_question, texts)]),
            np.exp(-edges[:-1] / 500),
            np.exp((edges[:-1] - edges[-1]) / 300),
            # Against the episode's own level, which differs by show and by language.
            *(values - values.mean() for values in _chains(content, edges)),
            *(5 * (values - values.mean()) for values in likeness),
        ]
        return cls(
            np.array([*chain(*known)], np.intp),
            np.array([*map(len, known)], np.intp),
            np.column_stack(numbers).astype(np.float32),
        )


def _chains(words: Sequence[Sequence[str]], edges: Numbers) -> list[Numbers]:
    """A word that returns sooner than its frequency predicts ties its two sentences together."""
    stems = [{w[:_STEM_LETTERS] for w in own} for own in words]
    uses = Counter(chain(*stems))
    latest: dict[str, int] = {}
    ties = []
    for index, found in enumerate(stems):
        ties += [(latest[stem], index, uses[stem]) for stem in sorted(found) if stem in latest]
        latest.update(dict.fromkeys(found, index))
    earlier, later, frequency = np.array(ties, np.intp).reshape(-1, 3).T
    distance = edges[later] - edges[earlier]
    result = []
    for reach in _CHAIN_REACHES:
        strength = np.log1p(np.exp(-distance / reach) * edges[-1] / (2 * reach * frequency))
        forward, back = (np.bincount(end, strength, len(stems)) * 1.0 for end in (earlier, later))
        across = np.concatenate([[0], np.cumsum(forward - back)[:-1]]).clip(0)
        result += [2 * np.log(across + 0.3 * across.mean() + 1e-6), *np.log1p([forward, back])]
    return result
