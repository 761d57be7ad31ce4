"""An episode's sentences as arrays, a row for each."""

from collections.abc import Sequence
from functools import cached_property
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

from coldopen.analysis import YES, Sentence

Numbers = NDArray[np.float64]
Flags = NDArray[np.bool_]
Indices = NDArray[np.intp]


class Columns:
    def __init__(self, sentences: Sequence[Sentence]) -> None:
        self.sentences = sentences
        self.texts = [sentence.text for sentence in sentences]
        self.start = np.array([sentence.start for sentence in sentences])
        self.end = np.array([sentence.end for sentence in sentences])
        self.words = np.array([len(sentence.words) for sentence in sentences], np.float64)
        self.pause_before = self.start - np.concatenate([self.start[:1], self.end[:-1]])

    def __len__(self) -> int:
        return len(self.sentences)

    def score(self, name: str) -> Numbers:
        return np.array([getattr(sentence.scores, name) for sentence in self.sentences])

    def logits(self, name: str) -> Numbers:
        """The score as log odds, in which evidence adds up."""
        score = self.score(name).clip(1e-4, 1 - 1e-4)
        return np.asarray(np.log(score / (1 - score)))

    @cached_property
    def confidence(self) -> Numbers:
        return np.array([fmean(w.confidence for w in s.words) for s in self.sentences])


def is_shows_own(overview: Numbers, housekeeping: Numbers) -> Flags:
    """Sentences that are surely the show speaking for itself, and so no part of an ad."""
    return np.asarray(np.maximum(overview, housekeeping) >= YES)
