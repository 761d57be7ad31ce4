"""Whether two passages say the same thing."""

from collections.abc import Sequence

from coldopen.spans import Range
from coldopen.text.terms import Vector, cosine, ngrams, rarity, terms, unit_vector

_SAME_SUBJECT = 0.6
# PreSumm blocks a shared trigram, but talk is full of "a lot of" and "one of the things that".
_SAME_WORDING = 7


class Redundancy:
    def __init__(self, sentences: Sequence[str]) -> None:
        self._terms = [terms(text) for text in sentences]
        self._rarity = rarity(self._terms)
        self._seen: dict[Range, tuple[Vector, set[tuple[str, ...]]]] = {}

    def _profile(self, passage: Range) -> tuple[Vector, set[tuple[str, ...]]]:
        if passage not in self._seen:
            words = [word for sentence in self._terms[slice(*passage)] for word in sentence]
            phrases = set(ngrams(words, _SAME_WORDING))
            self._seen[passage] = unit_vector(words, self._rarity), phrases
        return self._seen[passage]

    def repeats(self, one: Range, other: Range) -> bool:
        if one[0] < other[1] and other[0] < one[1]:
            return True
        (vector, phrases), (other_vector, other_phrases) = self._profile(one), self._profile(other)
        return not phrases.isdisjoint(other_phrases) or cosine(vector, other_vector) > _SAME_SUBJECT
