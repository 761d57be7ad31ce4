"""The phrases of an English chapter that could be its title, and the numbers that rank them."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.columns import Numbers
from coldopen.structure.chapters.tagging import (
    CONTENT_TAGS,
    TAGS,
    UNLISTED,
    Lexicon,
    Tagged,
    stem,
)

MAX_CHARACTERS = 48

_SHORTLIST = 50
_READ_WORDS = 1500
# A name after a common noun starts a phrase of its own: speech has no comma between them.
_NOUN_PHRASE = re.compile(r"(?:[JGDCP]|N(?!P)|(?<=[NP])S(?=[JNP]))*(?:[NP]|(?<=[NJ])G|(?<=P)C)|G")
_MAX_NOUN_WORDS = 4
# With a word on either side. "And" joins like to like; otherwise it joins clauses.
_LINK = re.compile(r".[OL]T?.|GT.|PAT?P|[NG]A[NJG]")
_CLAUSE = re.compile(r"W[^.UW]{2,8}[NP](?:[VGD])?(?=\.)|(?<![^.AU])B[^.UW]{2,7}[NPJVGD](?=\.$)")
_ANNOUNCEMENT = re.compile(
    r"\b(?:(?:talk|talking|ask|ask you|tell (?:us|me)|what|how|hear|curious|story|more|bit) about"
    r"|(?:turn|move on|moving on|get|dive|switch|brings? (?:us|me)|comes) (?:in)?to|speaking of"
    r"|start with|called|known as|discuss|explain|(?:idea|concept|topic|subject|question) of)\b"
)
_ANNOUNCEMENT_WORDS = 7
_OPENINGS = np.array([25, 80, 250])  # In words. A chapter names its subject as it starts.


@dataclass(slots=True)
class Candidate:
    """As it was first said."""

    sentence: Tagged
    first: int
    stop: int
    place: int  # In words from the chapter's start.
    stems: tuple[str, ...]
    uses: int = 0

    @property
    def tags(self) -> str:
        return self.sentence.tags[self.first : self.stop]

    @property
    def text(self) -> str:
        words = self.sentence.words
        first = self.first
        # "The price of oil", but "Oil prices".
        if first and "O" in self.tags and self.tags[0] in "NJ" and words[first - 1] == "the":
            first -= 1
        asks = re.match("B|W[NJX]?[BS]", self.tags) and words[self.stop : self.stop + 1] == ["?"]
        return " ".join(words[first : self.stop]).replace(" 's", "'s") + "?" * bool(asks)


class Wording:
    """A chapter's content words."""

    def __init__(self, sentences: Sequence[str], lexicon: Lexicon) -> None:
        self.sentences = [Tagged.of(sentence, lexicon) for sentence in sentences]
        self.counts: Counter[str] = Counter()
        self.firsts: dict[str, tuple[int, str]] = {}
        self.length = 0
        for sentence in self.sentences:
            for word, tag in zip(sentence.words, sentence.tags, strict=True):
                if tag in CONTENT_TAGS:
                    self.counts[key := stem(word)] += 1
                    self.firsts.setdefault(key, (self.length, word.lower()))
                self.length += tag != "."


def shortlists(
    chapters: Sequence[Sequence[str]], lexicon: Lexicon
) -> Iterator[tuple[list[Candidate], Numbers]]:
    """For each chapter of an episode, its candidates and a row of features for each."""
    every = [Wording(chapter, lexicon) for chapter in chapters]
    episode: Counter[str] = Counter()
    for wording in every:
        episode.update(wording.counts)
    for wording in every:
        found = _candidates(wording)
        if not found:
            yield [], np.zeros((0, 0))
            continue
        words = _word_features(wording, episode, lexicon)
        rows = {key: row for row, key in enumerate(wording.counts)}
        keyness = dict(zip(rows, words[:, 0].tolist(), strict=True))
        found.sort(key=lambda one: -_promise(one, keyness))
        found = found[:_SHORTLIST]
        owned = words[[rows[key] for one in found for key in one.stems]]
        sizes = np.array([len(one.stems) for one in found])
        edges = np.cumsum(sizes) - sizes
        pooled = [
            np.add.reduceat(owned, edges) / sizes[:, None],
            np.minimum.reduceat(owned, edges),
            np.maximum.reduceat(owned, edges),
            owned[edges + sizes - 1],
        ]
        yield found, np.hstack([*pooled, _phrase_features(found, wording)])


def _promise(one: Candidate, keyness: dict[str, float]) -> float:
    worth = sum(keyness[key] for key in one.stems) / len(one.stems) ** 0.6
    return float(worth * one.uses**0.3 * (1 + 100 / (one.place + 100)))


def _spans(sentence: Tagged) -> Iterator[tuple[int, int]]:
    """Noun phrases, pairs of them around a link, and clauses such as "how bees vote"."""
    tags = sentence.tags
    before: list[int] = []
    ended = 0
    for match in _NOUN_PHRASE.finditer(tags):
        start, stop = match.span()
        firsts = [
            first
            for first in range(max(start, stop - _MAX_NOUN_WORDS), stop)
            if tags[first] != "S" and not (first > start and tags[first - 1 : first + 1] == "PP")
        ]
        yield from ((first, stop) for first in firsts)
        if before and _LINK.fullmatch(tags, ended - 1, start + 1):
            yield from ((first, stop) for first in before)
        before, ended = firsts, stop
    for match in _CLAUSE.finditer(tags):
        if match[0][0] == "W" or sentence.words[-1] == "?":
            yield match.span()


def _candidates(wording: Wording) -> list[Candidate]:
    found: dict[str, Candidate] = {}
    place = 0
    for sentence in wording.sentences:
        if place > _READ_WORDS:
            break
        for first, stop in _spans(sentence):
            said = sentence.words[first:stop]
            name = " ".join(said).lower()
            if name not in found:
                pairs = zip(said, sentence.tags[first:stop], strict=True)
                stems = tuple(stem(word) for word, tag in pairs if tag in CONTENT_TAGS)
                if len(set(stems)) < len(stems) or len(f"the {name}") > MAX_CHARACTERS:
                    continue
                found[name] = Candidate(sentence, first, stop, place + first, stems)
            found[name].uses += 1
        place += len(sentence.words)
    return list(found.values())


def _word_features(wording: Wording, episode: Counter[str], lexicon: Lexicon) -> Numbers:
    """The first column is a TF-IDF, as a share of the chapter's highest."""
    here, everywhere, place, rarity, appeal = np.array(
        [
            (count, episode[key], first, *lexicon.get(word, UNLISTED)[1:])
            for key, count in wording.counts.items()
            for first, word in [wording.firsts[key]]
        ]
    ).T
    keyness = here**0.7 * (rarity + 0.5) * (here / everywhere) ** 0.3 * np.exp(appeal / 2)
    counts = np.log([here, everywhere, here / (wording.length + 100)]).T
    early = np.exp(-place[:, None] / _OPENINGS)
    return np.column_stack(
        [keyness / keyness.max(), counts, here / everywhere, rarity, appeal, early]
    )


def _phrase_features(found: Sequence[Candidate], wording: Wording) -> Numbers:
    numbers, neighbours = [], []
    for one in found:
        words, tags = one.sentence.words, one.tags
        lead = " ".join(words[max(0, one.first - _ANNOUNCEMENT_WORDS) : one.first]).lower()
        numbers.append(
            (
                one.place,
                np.log(one.uses),
                one.uses / min(wording.counts[key] for key in one.stems),
                len(tags),
                len(one.stems),
                len(one.stems) == 1,
                tags.count("P") / len(tags),
                words[-1] == "?",
                bool(_ANNOUNCEMENT.search(lead)),
                *(tag in tags for tag in "OLASVC"),
            )
        )
        padded = f".{one.sentence.tags}."
        edges = padded[one.first], tags[0], tags[-1], padded[one.stop + 1]
        neighbours.append([*map(TAGS.index, edges)])
    plain = np.array(numbers, np.float64)
    early = np.exp(-plain[:, :1] / _OPENINGS)
    return np.hstack([early, plain[:, 1:], np.eye(len(TAGS))[neighbours].reshape(len(found), -1)])
