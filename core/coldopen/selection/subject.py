"""Whether passages are about the same thing, by the telling words that they share."""

import math
from collections.abc import Sequence

import numpy as np

from coldopen.columns import Numbers
from coldopen.spans import Range
from coldopen.text.terms import rarity, terms

_STEM_LETTERS = 6  # So that "investor" meets "investing", in any language.


class Subjects:
    def __init__(self, sentences: Sequence[str], language: str) -> None:
        from stopwordsiso import stopwords  # Importing it reads its lists.

        self._empty: set[str] = stopwords(language)
        self._stems = [self._stems_of(text) for text in sentences]
        self._rarity = rarity([[*stems] for stems in self._stems])

    def _stems_of(self, text: str) -> set[str]:
        return {word[:_STEM_LETTERS] for word in terms(text) if word not in self._empty}

    def mentions(self, *names: str | None) -> Numbers:
        """How much each sentence has of the words of a title or a description; 0..1."""
        found = np.zeros(len(self._stems))
        for name in filter(None, names):
            weight = {s: self._rarity[s] for s in self._stems_of(name) if s in self._rarity}
            # A long text shares a word with almost anything, so each of its words counts less.
            scale = math.hypot(*weight.values()) or 1.0
            found += [math.fsum(weight.get(s, 0) for s in own) / scale for own in self._stems]
        return np.tanh(found)

    def likeness(self, passages: Sequence[Range]) -> Numbers:
        """The cosine of each two."""
        stems = [set[str]().union(*self._stems[first:stop]) for first, stop in passages]
        column = {stem: at for at, stem in enumerate(set[str]().union(*stems))}
        has = np.zeros((len(stems), len(column)), np.float32)
        for row, own in zip(has, stems, strict=True):
            row[[column[stem] for stem in own]] = 1
        sizes = has.sum(axis=1).clip(min=1)
        return np.asarray(has @ has.T / np.sqrt(np.outer(sizes, sizes)), np.float64)
