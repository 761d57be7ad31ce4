"""Text that a show keeps out of its trailers: what it blocks, and what it says every time."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain

from coldopen.text.terms import UNSPACED, ngrams, terms

Wording = frozenset[tuple[str, ...]]

RUN_WORDS = 6  # Shorter runs recur by chance; longer ones seldom survive a misheard word.
RECURS_IN = 2  # Other episodes. One alone may be quoting this one.
COVERED = 0.5  # Of a sentence's words.
STRETCH_WORDS = 10  # A stock phrase is shorter, and is no reason to drop a sentence.
GAP_WORDS = 4  # A stretch goes on over this many that were misheard, or are the guest's name.
RERUN = 0.6  # An episode with more recurring words than this has simply been aired before.
_UNSPACED_CHARACTER = re.compile(f"[{UNSPACED}]")


@dataclass(frozen=True, slots=True)
class Avoid:
    phrases: tuple[str, ...] = ()
    wording: Wording = frozenset()  # Runs of words that recur in the show's other episodes.

    def blocked(self, texts: Sequence[str]) -> list[bool]:
        """The sentences that hold a phrase or part of one, whatever its case and punctuation."""
        flags = [False] * len(texts)
        if not self.phrases:
            return flags
        spelled = [_spelled(text) for text in texts]
        whole = "".join(spelled)
        owners = [row for row, text in enumerate(spelled) for _ in text]
        for phrase in filter(None, map(_spelled, self.phrases)):
            at = whole.find(phrase)
            while at >= 0:
                for row in range(owners[at], owners[at + len(phrase) - 1] + 1):
                    flags[row] = True
                at = whole.find(phrase, at + 1)
        return flags

    def recurring(self, texts: Sequence[str]) -> list[bool]:
        """The sentences that consist mostly of the show's standing wording."""
        if not self.wording:
            return [False] * len(texts)
        sentences = [terms(text) for text in texts]
        covered = _covered([*chain.from_iterable(sentences)], self.wording)
        if sum(covered) > RERUN * len(covered):
            return [False] * len(texts)
        flags, first = [], 0
        for words in sentences:
            flags.append(sum(covered[first : first + len(words)]) > COVERED * len(words))
            first += len(words)
        return flags


NOTHING = Avoid()


def wording_of(texts: Iterable[str]) -> Wording:
    """Runs go across sentences, since two transcriptions seldom punctuate alike."""
    return frozenset(ngrams([word for text in texts for word in terms(text)], RUN_WORDS))


def shared(episodes: Iterable[Wording], at_least: int = RECURS_IN) -> Wording:
    counts = Counter(chain.from_iterable(episodes))
    return frozenset(run for run, count in counts.items() if count >= at_least)


def _spelled(text: str) -> str:
    """Each word in brackets, so that a search finds whole words only. In a script without spaces
    each character counts as a word."""
    folded = unicodedata.normalize("NFKC", text).casefold().replace("’", " ").replace("'", " ")
    return "".join(f"[{word}]" for word in terms(_UNSPACED_CHARACTER.sub(r" \g<0> ", folded)))


def _covered(words: Sequence[str], wording: Wording) -> list[bool]:
    stretches: list[list[int]] = []
    for first, run in enumerate(ngrams(words, RUN_WORDS)):
        if run not in wording:
            continue
        if stretches and first <= stretches[-1][1] + GAP_WORDS:
            stretches[-1][1] = first + RUN_WORDS
        else:
            stretches.append([first, first + RUN_WORDS])
    covered = [False] * len(words)
    for first, stop in stretches:
        if stop - first >= STRETCH_WORDS:
            covered[first:stop] = [True] * (stop - first)
    return covered
