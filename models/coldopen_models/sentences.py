"""Words into sentences: spaCy's rules, a break at every long pause, and a cap on length."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, pairwise

import spacy
from spacy.language import Language

from coldopen.errors import TooLargeError
from coldopen.limits import MAX_SENTENCES, MAX_TRANSCRIPT_BYTES
from coldopen.text.punctuation import FULL_WIDTH_STOPS
from coldopen.transcript import Word

PAUSE_SECONDS = 2.0  # PodSumm's rule.
MAX_SECONDS = 25.0  # So that every sentence fits into the shortest trailer.
_CLAUSE_ENDS = (",", ";", ":", "...", "…", "，", "、")
_CLAUSE_END_SECONDS = 0.3  # The pause that a comma is worth, where a long sentence must be cut.


@cache
def _splitter(language: str) -> Language:
    try:
        splitter = spacy.blank(language)
    except ImportError:  # Unknown to spaCy, or in need of a word segmenter that is not installed.
        splitter = spacy.blank("xx")
    splitter.add_pipe("sentencizer")
    splitter.max_length = 2 * MAX_TRANSCRIPT_BYTES
    return splitter


def stop_words(language: str) -> set[str]:
    return _splitter(language).Defaults.stop_words


def sentence_offsets(text: str, language: str) -> list[int]:
    return [sentence.start_char for sentence in _splitter(language)(text).sents]


def split(words: Sequence[Word], language: str) -> list[tuple[Word, ...]]:
    if not words:
        return []
    # spaCy gets running text, because it merges sentences when it is handed ready tokens.
    texts = [word.text + " " * word.text.endswith(FULL_WIDTH_STOPS) for word in words]
    ends = list(accumulate(map(len, texts)))
    breaks = {bisect_right(ends, offset) for offset in sentence_offsets("".join(texts), language)}
    breaks.update(
        index
        for index, (before, after) in enumerate(pairwise(words), 1)
        if after.start - before.end > PAUSE_SECONDS
    )
    sentences = [
        part
        for first, stop in pairwise(sorted(breaks | {0, len(words)}))
        for part in _capped(words, first, stop)
    ]
    if len(sentences) > MAX_SENTENCES:
        raise TooLargeError(f"This transcript has more than {MAX_SENTENCES:,} sentences.")
    return sentences


def _capped(words: Sequence[Word], first: int, stop: int) -> Iterator[tuple[Word, ...]]:
    """Cut overlong speech at its clearest pauses, and leave no scraps."""

    def pause_before(index: int) -> float:
        before = words[index - 1]
        bonus = _CLAUSE_END_SECONDS * before.text.endswith(_CLAUSE_ENDS)
        return words[index].start - before.end + bonus

    while stop - first > 1 and words[stop - 1].end - words[first].start > MAX_SECONDS:
        limit = words[first].start + MAX_SECONDS
        reach = bisect_right(words, limit, first + 1, stop, key=lambda word: word.end)
        margin = (reach - first) // 4
        cut = max(range(first + 1 + margin, reach + 1 - margin), key=pause_before)
        yield tuple(words[first:cut])
        first = cut
    yield tuple(words[first:stop])
