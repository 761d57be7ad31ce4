"""A short title for each chapter: the one or two noun phrases that set it apart."""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence

from coldopen.analysis import YES, Sentence
from coldopen.structure.chapters.features import is_question
from coldopen.structure.stories import is_promo
from coldopen.text.keyphrases import Phrase, Phrases
from coldopen.text.languages import ENGLISH

MAX_CHARACTERS = 48

_OPENING_WORDS = 90  # A chapter names its subject as it starts, most often in a question.
_OPENING_WEIGHT = 2.5
_QUESTION_WEIGHT = 2.5
_CLAUSE_LANGUAGES = ("km", "lo", "my", "th", "yue", "zh")  # With no spaces, a phrase is a clause.
_BRIEF_WORDS = 300
_ONCE_WEIGHT = 0.65
_ASIDE_WEIGHT = 0.2  # Of a plug or a greeting inside a chapter about something else.
_COMMON_RARITY = 2.6  # That of "people" and "time".
_SECOND_SHARE = 0.5  # A second phrase must be worth this much of the first.

Key = tuple[str, ...]


class _Mentions:
    def __init__(self, sentences: Sequence[Sentence], phrases: Phrases) -> None:
        self.advertises = _mostly(sentences, "promo")
        self.weights: dict[Key, float] = defaultdict(float)
        self.forms: dict[Key, list[Phrase]] = defaultdict(list)
        said = 0
        for sentence in sentences:
            text, opening = sentence.text, math.exp(-((said / _OPENING_WORDS) ** 2))
            weight = 1 + opening * (_OPENING_WEIGHT + _QUESTION_WEIGHT * is_question(text))
            if sentence.scores.housekeeping >= YES or is_promo(sentence) != self.advertises:
                weight *= _ASIDE_WEIGHT
            for phrase in phrases.of(text):
                key = tuple(token.key for token in phrase)
                self.weights[key] += weight
                self.forms[key].append(phrase)
            said += len(sentence.words)


def titles(chapters: Sequence[Sequence[Sentence]], language: str) -> list[str]:
    phrases = Phrases(language)
    every = [_Mentions(chapter, phrases) for chapter in chapters]
    episode: dict[Key, float] = defaultdict(float)
    for mentions in every:
        for key, weight in mentions.weights.items():
            episode[key] += weight
    used: Counter[Key] = Counter()
    found = []
    for index, (chapter, mentions) in enumerate(zip(chapters, every, strict=True)):
        names = _names(mentions, episode, used)
        if language in _CLAUSE_LANGUAGES:
            title = "".join(names[:1])
        elif language != ENGLISH:
            title = ("、" if language == "ja" else ", ").join(names)
        elif mentions.advertises:
            title = ": ".join(["Promo", *map(_capitalised, names[:1])])
        elif len(chapters) > 1 and index in (0, len(chapters) - 1) and _is_formality(chapter):
            title = "Closing" if index else "Introduction"
        else:
            title = " and ".join(names)
        found.append(_capitalised(_shortened(title or chapter[0].text.removesuffix(".") or "…")))
    return found


def _mostly(sentences: Sequence[Sentence], score: str) -> bool:
    balance = (len(s.words) * (1 if getattr(s.scores, score) >= YES else -1) for s in sentences)
    return sum(balance) > 0


def _is_formality(chapter: Sequence[Sentence]) -> bool:
    brief = sum(len(sentence.words) for sentence in chapter) <= _BRIEF_WORDS
    greets = any(sentence.scores.housekeeping >= YES for sentence in chapter)
    return (brief and greets) or _mostly(chapter, "housekeeping")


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
        if taken.isdisjoint(stems) and len(" and ".join([*names, name])) <= MAX_CHARACTERS:
            names.append(name)
            taken |= stems
            used[key] += 1
            floor = _SECOND_SHARE * worths[key]
    return names


def _shortened(text: str) -> str:
    if len(text) <= MAX_CHARACTERS:
        return text
    kept = text[: MAX_CHARACTERS - 1]
    return (kept.rpartition(" ")[0] or kept) + "…"


def _capitalised(title: str) -> str:
    """But "iPhone" stays as it is."""
    return title[:1].upper() + title[1:] if title.partition(" ")[0].islower() else title
