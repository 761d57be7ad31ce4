"""What can be told from the words alone, in any language: subject, likeness and repetition."""

import math
import re
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence

# Chinese, Japanese, Thai, Lao, Burmese and Khmer put no space between words.
UNSPACED = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u30ff\u3400-\u9fff"
# Python's \w leaves out combining marks, which are the vowels of the Indic scripts.
_LETTER = rf"(?:[^\W{UNSPACED}]|[\u0300-\u036f\u0900-\u0963\u0966-\u0dff])"
_TERM = re.compile(rf"[{UNSPACED}]{{1,2}}|{_LETTER}+(?:'{_LETTER}+)?")
_SECTION_SENTENCES = 20
_TITLE_WEIGHT = 2.0

Vector = Mapping[str, float]


def terms(text: str) -> list[str]:
    """Lower-case words; in a script without spaces, pairs of characters."""
    return _TERM.findall(text.lower().replace("’", "'"))


def ngrams(words: Sequence[str], size: int) -> list[tuple[str, ...]]:
    return list(zip(*(words[offset:] for offset in range(size)), strict=False))


def rarity(sentences: Sequence[Sequence[str]]) -> dict[str, float]:
    """Inverse document frequency, with stretches of the episode as the documents."""
    starts = range(0, len(sentences), _SECTION_SENTENCES)
    found: Counter[str] = Counter()
    for start in starts:
        found.update({word for words in sentences[start:][:_SECTION_SENTENCES] for word in words})
    return {word: math.log(1 + len(starts) / count) for word, count in found.items()}


def unit_vector(words: Iterable[str], weights: Vector) -> Vector:
    vector = {word: weights.get(word, 0.0) for word in words}
    length = math.hypot(*vector.values()) or 1.0
    return {word: weight / length for word, weight in vector.items()}


def cosine(one: Vector, other: Vector) -> float:
    return sum(weight * other.get(word, 0.0) for word, weight in one.items())


def centrality(sentences: Sequence[str], stop_words: Collection[str], title: str) -> list[float]:
    """How much of the episode's recurring vocabulary, and its title, each sentence has; 0..1."""
    content = [
        [word for word in terms(text) if word.partition("'")[0] not in stop_words]
        for text in sentences
    ]
    rare = rarity(content)
    uses = Counter(word for words in content for word in set(words))
    named = set(terms(title))
    # A word said once has log(1) = 0: it tells nothing about the rest of the episode.
    weight = {
        word: math.log(count) * math.sqrt(rare[word]) * (_TITLE_WEIGHT if word in named else 1)
        for word, count in uses.items()
    }
    raw = [
        math.fsum(weight[word] ** 2 for word in set(words)) / math.sqrt(len(words) + 5)
        for words in content
    ]
    typical = 2 * sum(raw) / len(raw) if any(raw) else 1.0
    return [value / (value + typical) for value in raw]
