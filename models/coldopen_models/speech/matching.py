"""Finds given words among heard ones, letter by letter, so that it serves every script."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from coldopen.text.punctuation import has_stop
from coldopen.transcript import Word

MOST_UNHEARD_LETTERS = 25  # At either end: with more, there is no telling where to cut.
HEARD_WORDS_A_WORD = 3
PAUSE_SECONDS = 0.4


@dataclass(frozen=True)
class Match:
    words: tuple[Word, ...]  # The given words, at the times when they were heard.
    likeness: float  # The share of their letters that were heard, in runs of three or more.


def match(given: Sequence[Word], heard: Sequence[Word]) -> Match:
    wanted, wanted_owners = _letters(given)
    found, owners = _letters(heard)
    if not len(wanted) or not len(found):
        return Match(tuple(given), 0.0)
    places = _align(wanted, found)
    same = found[places] == wanted
    # Single letters agree by chance, so only runs of them count.
    steps = same[1:] & same[:-1] & (np.diff(places) == 1)
    runs = np.flatnonzero(steps[1:] & steps[:-1])
    sure = np.unique([runs, runs + 1, runs + 2])
    sizes = np.bincount(owners)[owners]
    within = np.arange(len(found)) - np.searchsorted(owners, owners)
    # The edges hang on the outermost sure letters that open and close a heard word.
    opening = sure[within[places[sure]] == 0].min(initial=len(wanted))
    closing = sure[(sizes - within)[places[sure]] == 1].max(initial=-1)
    if opening > closing or max(opening, len(wanted) - closing) > MOST_UNHEARD_LETTERS:
        return Match(tuple(given), 0.0)
    first = _edge(heard, owners[places[opening]], -1, wanted_owners[opening])
    last = _edge(heard, owners[places[closing]], 1, len(given) - 1 - wanted_owners[closing])
    places = places.clip(*np.flatnonzero((first <= owners) & (owners <= last))[[0, -1]])

    # Each heard word's time is shared among its letters.
    starts, ends = np.array([(word.start, word.end) for word in heard])[owners].T
    step = (ends - starts) / sizes
    letter_starts = starts + within * step

    counts = np.bincount(wanted_owners, minlength=len(given))
    lasts = np.maximum(np.cumsum(counts) - 1, 0)
    word_ends = (letter_starts + step)[places[lasts]]
    word_starts = letter_starts[places[np.minimum(lasts + 1 - counts, lasts)]]
    # A cut never falls inside a heard word, however differently it was spelled.
    word_starts[0], word_ends[-1] = heard[first].start, heard[last].end
    word_starts[1:] = np.maximum(word_starts[1:], word_ends[:-1])
    timed = zip(given, word_starts.round(3).tolist(), word_ends.round(3).tolist(), strict=True)
    words = tuple(replace(word, start=start, end=end) for word, start, end in timed)
    return Match(words, len(sure) / len(wanted))


def _letters(words: Sequence[Word]) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """The letters and digits of the words, and the word that each belongs to."""
    pairs = [(ord(c), i) for i, w in enumerate(words) for c in w.text.casefold() if c.isalnum()]
    table = np.array(pairs, np.int64).reshape(-1, 2)
    return table[:, 0], table[:, 1]


def _align(wanted: NDArray[np.int64], found: NDArray[np.int64]) -> NDArray[np.int64]:
    """Each wanted letter's place in the best stretch of `found`. A match outweighs two edits."""
    columns = np.arange(len(found) + 1)
    costs = np.zeros((len(wanted) + 1, len(columns)), np.int32)
    for row, letter in enumerate(wanted):
        best = costs[row] + 1
        best[1:] = np.minimum(best[1:], costs[row, :-1] + np.where(found == letter, -2, 1))
        costs[row + 1] = np.minimum.accumulate(best - columns) + columns
    row, column = len(wanted), int(costs[-1].argmin())
    places = np.zeros(len(wanted), np.int64)
    while row and column:
        places[row - 1] = column - 1
        step = -2 if wanted[row - 1] == found[column - 1] else 1
        if costs[row, column] == costs[row - 1, column - 1] + step:
            row, column = row - 1, column - 1
        elif costs[row, column] == costs[row - 1, column] + 1:
            row -= 1
        else:
            column -= 1
    return places


def _edge(heard: Sequence[Word], index: int, direction: int, unmatched: int) -> int:
    """Words that did not match may be spelled otherwise ("1919"), so the edge moves out to cover
    them, but not past the end of a sentence or a pause: they may not have been heard at all."""
    for _ in range(unmatched * HEARD_WORDS_A_WORD):
        left = min(index, index + direction)
        if not 0 <= left < len(heard) - 1:
            break
        before, after = heard[left : left + 2]
        if has_stop(before.text) or after.start - before.end > PAUSE_SECONDS:
            break
        index += direction
    return index
