"""The numbers from which a sentence's part in the narrative is judged."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from coldopen.columns import Numbers
from coldopen.structure.scenes.english import (
    ARTICLES,
    HEADING,
    PREPOSITIONS,
    PRONOUNS,
    TIME_WORDS,
    cue,
)
from coldopen.structure.scenes.mentions import Mentions, head, mentions, narration
from coldopen.text.languages import ENGLISH
from coldopen.text.punctuation import CLOSING_MARKS
from coldopen.text.terms import cosine, rarity, terms, unit_vector
from coldopen.text.word_vectors import sentence_vectors
from coldopen.weights import CHAPTERS_FOLDER

_CUES = "time later arrival departure travel habit state present past pluperfect said leans"
BIAS = "bias"
_INNER_CAPITAL = re.compile(r"\w [A-Z][a-z]")
OPENING_CHARACTERS = 60
_MEMORY_SENTENCES = 8
_BLOCK_SENTENCES = 4


def around(values: ArrayLike, first: int, last: int) -> Numbers:
    """Each sentence's mean over those from `first` to `last` places after it."""
    column = np.asarray(values, np.float64)
    sums, rows = np.r_[0, np.cumsum(column)], np.arange(len(column))
    low, high = (np.clip(rows + shift, 0, len(column)) for shift in (first, last + 1))
    return np.asarray((sums[high] - sums[low]) / np.maximum(high - low, 1))


def _novelty(items: Sequence[Sequence[str]]) -> Numbers:
    """How many of each sentence's items were not in the sentences just before."""
    last: dict[str, int] = {}
    counts = []
    for row, own in enumerate(items):
        counts.append(sum(last.get(item, -99) < row - _MEMORY_SENTENCES for item in set(own)))
        last.update(dict.fromkeys(own, row))
    return np.array(counts, np.float64)


def _cohesion(words: Sequence[Sequence[str]]) -> Numbers:
    """TextTiling's: how alike the blocks before and from each sentence are."""
    rare, size = rarity(words), _BLOCK_SENTENCES
    blocks = [
        unit_vector(chain.from_iterable(words[max(0, row) : row + size]), rare)
        for row in range(-size, len(words))
    ]
    return np.array([*map(cosine, blocks, blocks[size:])])


def standard(values: Numbers, least_spread: float) -> Numbers:
    """Against the text's own level, which differs by genre and by scorer."""
    return np.asarray((values - values.mean()) / max(values.std(), least_spread))


@dataclass(frozen=True)
class Evidence:
    """What the wording alone shows."""

    told: Sequence[str]  # The sentences without quoted speech.
    mentions: Sequence[Mentions]  # Empty outside English.
    columns: dict[str, Numbers]

    @classmethod
    def of(cls, texts: Sequence[str], language: str) -> Self:
        told = narration(texts)
        words = [terms(text) for text in texts]
        lengths = np.array([len(own) + 1 for own in words])
        own: dict[str, ArrayLike] = {
            "cohesion": standard(_cohesion(words), 0.03),
            "fragment": [text[:1].islower() for text in texts],
            "speech": ["_" in text for text in told],
            "spoken": [text.startswith("_") for text in told],
            "length": np.log(lengths) - 2.5,
            "new": _novelty(words) / lengths,
            "question": [text.rstrip(CLOSING_MARKS).endswith(("?", "!")) for text in texts],
        }
        found = mentions(told) if language == ENGLISH else []
        if found:
            own |= {name: [bool(cue(name).search(t)) for t in told] for name in _CUES.split()}
            for name in ("time", "concurrence", "arrival"):
                openings = (text[:OPENING_CHARACTERS] for text in told)
                own[f"opening {name}"] = [bool(cue(name).search(text)) for text in openings]
            # "Meanwhile" is too rare to earn a weight alone, and sets a time as "next day" does.
            for name in ("time", "opening time"):
                own[name] = np.logical_or(own[name], own["opening concurrence"])
            own["new person"] = _novelty([[*map(head, m.people)] for m in found]) > 0
            own["new place"] = _novelty([[*map(head, m.places)] for m in found]) > 0
        reaches = {"": (0, 0), " before": (-1, -1), " nearby": (-2, 2)}
        columns = {
            name + suffix: around(values, *reach)
            for name, values in own.items()
            for suffix, reach in reaches.items()
        }
        talked, talking = (around(own["speech"], *reach) for reach in ((-4, -1), (0, 2)))
        narrated = 1 - columns["speech"]
        columns |= {
            "talk ends": talked * (1 - talking),
            "after speech": narrated * around([text.endswith("_") for text in told], -1, -1),
            "narrated length": narrated * columns["length"],
            "narration goes on": narrated * around(narrated, 1, 2),
        }
        if found:
            columns |= {"narrated past": narrated * columns["past"], **_setting(told)}
        return cls(told, found, columns)

    def logits(self, weights: dict[str, float]) -> Numbers:
        weighted = (weights[name] * self.columns[name] for name in weights if name != BIAS)
        return np.asarray(sum(weighted) + weights[BIAS])


def _setting(told: Sequence[str]) -> dict[str, Numbers]:
    """A scene opens by naming things afresh, in words of time and place."""
    words = [terms(text.replace("_", " ")) for text in told]
    headings = [bool(HEADING.match(text)) for text in told]
    timed = [not TIME_WORDS.isdisjoint(own[:12]) for own in words]
    columns = {
        "heading": np.array(headings, np.float64),
        "heading before": around(headings, -1, -1),
        "time word": np.array(timed, np.float64),
        "time word before": around(timed, -1, -1),
        "refers back": np.array([not PRONOUNS.isdisjoint(own[:4]) for own in words], np.float64),
        "names": np.array([bool(_INNER_CAPITAL.search(t, 0, OPENING_CHARACTERS)) for t in told]),
    }
    for name, listed in (("articles", ARTICLES), ("prepositions", PREPOSITIONS)):
        columns[name] = np.array([sum(w in listed for w in o) / (len(o) / 5 + 1) for o in words])
    whole = sentence_vectors(words, CHAPTERS_FOLDER)
    meanings = {
        "": whole,
        " before": np.vstack([0 * whole[:1], whole[:-1]]),
        " opening": sentence_vectors([own[:8] for own in words], CHAPTERS_FOLDER),
    }
    for suffix, vectors in meanings.items():
        columns |= {f"meaning {axis}{suffix}": values for axis, values in enumerate(vectors.T)}
    return columns
