"""ROUGE F-scores over lower-case words, without stemming."""

from collections import Counter
from collections.abc import Sequence

from rapidfuzz.distance import LCSseq

from coldopen.text.terms import ngrams


def rouge_n(summary: Sequence[str], reference: Sequence[str], size: int) -> float:
    ours, theirs = Counter(ngrams(summary, size)), Counter(ngrams(reference, size))
    return 2 * (ours & theirs).total() / max(1, ours.total() + theirs.total())


def rouge_l(summary: Sequence[str], reference: Sequence[str]) -> float:
    return 2 * LCSseq.similarity(summary, reference) / max(1, len(summary) + len(reference))
