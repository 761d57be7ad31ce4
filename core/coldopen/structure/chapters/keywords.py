"""The nouns and names that set each chapter apart, for a language that has no ranker."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from coldopen.structure.chapters.candidates import MAX_CHARACTERS
from coldopen.structure.chapters.features import is_question
from coldopen.text.keyphrases import Phrase, Phrases

_OPENING_WORDS = 90  # A chapter names its subject as it starts, most often in a question.
_OPENING_WEIGHT = 2.5
_QUESTION_WEIGHT = 2.5
_ONCE_WEIGHT = 0.65
_COMMON_RARITY = 2.6  # That of "people" and "time".
_SECOND_SHARE = 0.5  # A second phrase must be worth this much of the first.

Key = tuple[str, ...]


class _Mentions:
    def __init__(self, sentences: Sequence[str], phrases: Phrases) -> None:
        self.weights: dict[Key, float] = defaultdict(float)
        self.forms: dict[Key, list[Phrase]] = defaultdict(list)
        said = 0
        for text in sentences:
            opening = math.exp(-((said / _OPENING_WORDS) ** 2))
            weight = 1 + opening * (_OPENING_WEIGHT + _QUESTION_WEIGHT * is_question(text))
            for phrase in phrases.of(text):
                key = tuple(token.key for token in phrase)
                self.weights[key] += weight
                self.forms[key].append(phrase)
            said += len(text.split())


def keywords(chapters: Sequence[Sequence[str]], language: str) -> Iterator[list[str]]:
    """At most two a chapter."""
    phrases = Phrases(language)
    every = [_Mentions(chapter, phrases) for chapter in chapters]
    episode: dict[Key, float] = defaultdict(float)
    for mentions in every:
        for key, weight in mentions.weights.items():
            episode[key] += weight
    used: Counter[Key] = Counter()
    return (_names(mentions, episode, used) for mentions in every)


def _names(mentions: _Mentions, episode: dict[Key, float], used: Counter[Key]) -> list[str]:
    """Adds its choices to `used`, so that later chapters look for words of their own."""
    weights = mentions.weights

    def worth(key: Key) -> float:
        phrase, forms = mentions.forms[key][-1], mentions.forms[key]
        words = [(token, weights[token.key,], episode[token.key,]) for token in phrase]
        keyness = sum(
            max(0.1, token.rarity - _COMMON_RARITY) ** 0.7 * here**0.8 * (here / everywhere) ** 0.25
            for token, here, everywhere in words
        )
        # Words that met once may be a slip of the tongue, or a verb and its subject.
        together = (weights[key] / max(here for _, here, _ in words)) ** 0.4
        chance = _ONCE_WEIGHT if len(forms) == 1 else 1.0
        noun = sum(form[-1].noun for form in forms) / len(forms)
        return float(keyness * together * chance * noun**0.5 / (1 + used[key]))

    worths = {key: worth(key) for key in weights}
    names: list[str] = []
    taken: set[str] = set()
    floor = 0.0
    for key in sorted(worths, key=worths.__getitem__, reverse=True):
        if worths[key] <= floor or len(names) == 2:
            break
        spellings = Counter(" ".join(token.text for token in form) for form in mentions.forms[key])
        name, stems = spellings.most_common(1)[0][0], {word[:5] for word in key}
        if taken.isdisjoint(stems) and len(", ".join([*names, name])) <= MAX_CHARACTERS:
            names.append(name)
            taken |= stems
            used[key] += 1
            floor = _SECOND_SHARE * worths[key]
    return names
