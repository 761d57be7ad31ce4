"""The phrases of an English chapter that could be its title."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coldopen.structure.chapters.tagging import CONTENT_TAGS, Tagged, stem
from coldopen.text.english import Lexicon

MAX_CHARACTERS = 48

_READ_WORDS = 1500
# A name after a common noun starts a phrase of its own: speech has no comma between them.
_NOUN_PHRASE = re.compile(r"(?:[JGDCP]|N(?!P)|(?<=[NP])S(?=[JNP]))*(?:[NP]|(?<=[NJ])G|(?<=P)C)|G")
_MAX_NOUN_WORDS = 4
# With a word on either side. "And" joins like to like; otherwise it joins clauses.
_LINK = re.compile(r".[OL]T?.|GT.|PAT?P|NA[NJ]|GAG")
_CLAUSE = re.compile(r"W[^.UW]{2,8}[NP](?:[VGD])?(?=\.)|(?<![^.AU])B[^.UW]{2,7}[NPJVGD](?=\.$)")


@dataclass(slots=True)
class Candidate:
    """As it was first said."""

    sentence: Tagged
    first: int
    stop: int
    place: int  # In words from the chapter's start.
    stems: tuple[str, ...]
    uses: int = 0
    definite_uses: int = 0  # After "the".
    bound_uses: int = 0  # As the end of a longer compound: "card debt".

    @property
    def tags(self) -> str:
        return self.sentence.tags[self.first : self.stop]

    @property
    def words(self) -> list[str]:
        return self.sentence.words[self.first : self.stop]

    @property
    def bare(self) -> str:
        return " ".join(self.words).replace(" 's", "'s")

    @property
    def asks(self) -> bool:
        ends = self.sentence.words[self.stop : self.stop + 1] == ["?"]
        return ends and bool(re.match("B|W[NJX]?[BS]", self.tags))

    @property
    def text(self) -> str:
        """With its article: "A letter to the Romans" and "The trade deficit", but "Oil prices"."""
        article = ""
        if self.first and re.match("[JN]+[OL]", self.tags):
            article = self.sentence.words[self.first - 1].lower()
        elif 2 * self.definite_uses > self.uses and not self.bare.endswith("s"):
            article = "the"
        return f"{article} " * (article in ("a", "an", "the")) + self.bare + "?" * self.asks


class Wording:
    """A chapter's content words."""

    def __init__(self, sentences: Sequence[str], lexicon: Lexicon) -> None:
        self.sentences = [Tagged.of(sentence, lexicon) for sentence in sentences]
        self.places: dict[str, list[int]] = {}
        self.spellings: dict[str, str] = {}
        self.length = 0
        for sentence in self.sentences:
            for word, tag in zip(sentence.words, sentence.tags, strict=True):
                if tag in CONTENT_TAGS:
                    self.places.setdefault(key := stem(word), []).append(self.length)
                    self.spellings.setdefault(key, word.lower())
                self.length += tag != "."
        self.counts = Counter({key: len(places) for key, places in self.places.items()})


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


def candidates(wording: Wording) -> list[Candidate]:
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
            one = found[name]
            one.uses += 1
            if first:
                one.definite_uses += sentence.words[first - 1].lower() == "the"
                one.bound_uses += sentence.tags[first - 1] in "NP"
        place += len(sentence.words)
    return list(found.values())
