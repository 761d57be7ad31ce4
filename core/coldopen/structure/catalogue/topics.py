"""Sorts episodes into topics by latent Dirichlet allocation."""

import math
import sys
from collections import Counter
from collections.abc import Sequence

from coldopen.analysis import Analysis
from coldopen.structure.stories import is_promo
from coldopen.text.keyphrases import Phrases
from coldopen.text.languages import ENGLISH

MAX_TOPICS = 100  # The paper's number, for 100,000 episodes.
_MIN_EPISODES = 4
_WORDS_AN_EPISODE = 200  # Its most frequent nouns, so that a large catalogue fits in memory.
_MIN_RARITY = 3.4  # "People", "time" and "idea" belong to every topic.
_MAX_SPREAD = 0.7
_NAME_WORDS = 4


def subject_words(analysis: Analysis) -> dict[str, int]:
    phrases = Phrases(ENGLISH)
    found = (
        p[0]
        for s in analysis.sentences
        if not is_promo(s)
        for p in phrases.of(s.text)
        if len(p) == 1
    )
    uses = Counter(
        token.text.lower() for token in found if token.noun and token.rarity >= _MIN_RARITY
    )
    return {sys.intern(word): count for word, count in uses.most_common(_WORDS_AN_EPISODE)}


def main_topics(episodes: Sequence[dict[str, int]]) -> list[str | None]:
    """Each episode's largest topic, named by its likeliest words. None if it shares no subject."""
    spread = Counter(word for words in episodes for word in words)
    shared = {word for word, count in spread.items() if 2 <= count <= _MAX_SPREAD * len(episodes)}
    if len(episodes) < _MIN_EPISODES or not shared:
        return [None] * len(episodes)

    from sklearn.decomposition import LatentDirichletAllocation  # A second to import.
    from sklearn.feature_extraction import DictVectorizer

    vectoriser = DictVectorizer()
    counts = vectoriser.fit_transform({w: e[w] for w in e if w in shared} for e in episodes)
    topics = min(MAX_TOPICS, round(math.sqrt(len(episodes))))
    model = LatentDirichletAllocation(topics, max_iter=20, random_state=0)
    largest = model.fit_transform(counts).argmax(1)
    words = vectoriser.get_feature_names_out()
    names = [", ".join(words[(-topic).argsort()[:_NAME_WORDS]]) for topic in model.components_]
    return [
        None if shared.isdisjoint(episode) else names[topic]
        for episode, topic in zip(episodes, largest, strict=True)
    ]
