"""The narrative arc of Boyd, Blackburn and Pennebaker (2020): three word rates over five parts."""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean, stdev

from coldopen.analysis import Analysis
from coldopen.structure.arc.dictionary import Dictionary
from coldopen.structure.stories import is_promo
from coldopen.text.languages import ENGLISH
from coldopen.text.terms import terms

SEGMENTS = 5
MIN_WORDS = 100  # With fewer, one word moves a segment's rate by more than five points.

# The published curves: a s² + b s for segment s = 1..5, less a constant that standardising removes.
# From Ryan Boyd's NarrativeArc (github.com/BUTTER-Tools/NarrativeArc, MIT, © 2020 BUTTER).
_REFERENCE = {
    "staging": (0.0419421326672925, -0.352251448565414),
    "plot_progression": (-0.0663252975838221, 0.555436051470576),
    "cognitive_tension": (-0.0629503763664916, 0.407393185836139),
}


@dataclass(frozen=True, slots=True)
class Curve:
    rates: tuple[float, ...]  # The percentage of each segment's words.
    score: float  # From -100, the reference upside down, to 100.


@dataclass(frozen=True, slots=True)
class Arc:
    curves: dict[str, Curve]
    dictionary: str

    @property
    def score(self) -> float:
        return fmean(curve.score for curve in self.curves.values())


def standardised(values: Sequence[float]) -> list[float]:
    mean, spread = fmean(values), stdev(values)
    return [(value - mean) / spread if spread else 0.0 for value in values]


def reference(part: str) -> list[float]:
    a, b = _REFERENCE[part]
    return standardised([a * s**2 + b * s for s in range(1, SEGMENTS + 1)])


def curve_score(part: str, rates: Sequence[float]) -> float:
    """100 times the cosine between the steps of this curve and those of the reference."""
    ours, theirs = (
        [after - before for before, after in pairwise([0.0, *curve])]
        for curve in (standardised(rates), reference(part))
    )
    lengths = math.hypot(*ours) * math.hypot(*theirs)
    return 100 * sum(a * b for a, b in zip(ours, theirs, strict=True)) / lengths if lengths else 0.0


def arc_of_text(text: str, dictionary: Dictionary) -> Arc | None:
    words = terms(text)
    if len(words) < MIN_WORDS:
        return None
    edges = (len(words) * index // SEGMENTS for index in range(SEGMENTS + 1))
    segments = [Counter(words[first:stop]) for first, stop in pairwise(edges)]
    curves = {}
    for part, listed in dictionary.parts.items():
        counted = [word for word in set(words) if word in listed]
        rates = tuple(100 * sum(uses[w] for w in counted) / uses.total() for uses in segments)
        curves[part] = Curve(rates, curve_score(part, rates))
    return Arc(curves, dictionary.name)


def narrative_arc(analysis: Analysis, dictionary: Dictionary) -> Arc | None:
    """Of the episode without its promos. The reference curves hold for English only."""
    if analysis.language != ENGLISH:
        return None
    return arc_of_text(" ".join(s.text for s in analysis.sentences if not is_promo(s)), dictionary)
