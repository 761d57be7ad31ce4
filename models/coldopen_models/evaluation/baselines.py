"""Simple ways to pick a minute of an episode. Each gives the places of the words it takes."""

from collections.abc import Iterable
from random import Random

import numpy as np

from coldopen.analysis import Analysis
from coldopen.columns import Indices
from coldopen.text.terms import terms
from coldopen.transcript import Word
from coldopen_models.datasets.texts import places
from coldopen_models.sentences import stop_words

MINUTE_WORDS = 170
_DAMPING = 0.85


def minute(analysis: Analysis, order: Iterable[int]) -> Indices:
    """Whole sentences in that order until there is about a minute."""
    taken: list[Word] = []
    for row in order:
        taken.extend(analysis.sentences[row].words)
        if len(taken) >= MINUTE_WORDS * 0.95:
            break
    return np.sort(places(taken))


def first_minute(analysis: Analysis) -> Indices:
    return minute(analysis, range(len(analysis.sentences)))


def random_sentences(analysis: Analysis) -> Indices:
    count = len(analysis.sentences)
    return minute(analysis, Random(analysis.duration).sample(range(count), count))


def text_rank(analysis: Analysis) -> Indices:
    """Mihalcea and Tarau's: PageRank over sentences joined by their shared content words."""
    content = [set(terms(s.text)) - stop_words(analysis.language) for s in analysis.sentences]
    column = {word: index for index, word in enumerate(set().union(*content))}
    has = np.zeros((len(content), len(column)), np.float32)
    for row, words in enumerate(content):
        has[row, [column[word] for word in words]] = 1
    size = np.log(np.maximum(has.sum(1), 2))
    likeness = has @ has.T / (size + size[:, None])
    np.fill_diagonal(likeness, 0)
    likeness /= np.maximum(likeness.sum(0), 1e-9)
    rank = np.ones(len(content), np.float32)
    for _ in range(50):
        rank = 1 - _DAMPING + _DAMPING * likeness @ rank
    return minute(analysis, np.argsort(-rank).tolist())


BASELINES = {
    "First minute": first_minute,
    "Random sentences": random_sentences,
    "TextRank": text_rank,
}
