"""How good each passage is. `coldopen train --part ranking` fits the weights."""

import json
from dataclasses import dataclass
from functools import cache, partial

import numpy as np

from coldopen.columns import Numbers
from coldopen.selection.candidates import Passages
from coldopen.selection.features import GROUPS
from coldopen.weights import RANKING_FILE

# An opening has few passages to choose from, so what it says matters more.
_OVERVIEW_WHOLENESS = 0.4
# Mumbling, crosstalk and music under speech all show as words that the recogniser doubts.
_CLEAR_CONFIDENCE = 0.8
_DOUBT_WEIGHT = 6.0
_SLOW_WORDS_PER_SECOND = 1.8  # Below it a passage is mostly dead air or music.
# Where speech runs on, a cut can take a syllable too many or too few.
_CLEAN_PAUSE_SECONDS = 0.15
_RUN_ON_WEIGHT = 0.4


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(RANKING_FILE.read_bytes())
    return weights


def _logits(passages: Passages, group: str) -> Numbers:
    weights, features = _weights()[group], GROUPS[group](passages)
    return np.asarray(sum(weights[name] * values for name, values in features.items()))


@dataclass(frozen=True)
class Ranking:
    """Logarithms, so they add."""

    appeal: Numbers
    whole: Numbers  # The probability that it both starts and ends well.
    delivery: Numbers

    @classmethod
    def of(cls, passages: Passages) -> "Ranking":
        logits = partial(_logits, passages)
        doubt = np.maximum(0, _CLEAR_CONFIDENCE - passages.mean(passages.columns.confidence))
        pace = passages.total(passages.columns.words) / passages.seconds
        pauses = np.append(passages.columns.pause_before, 0)
        run_on = 1 - (pauses / _CLEAN_PAUSE_SECONDS).clip(0, 1)
        rough = _RUN_ON_WEIGHT * (run_on[passages.first] + run_on[passages.stop])
        return cls(
            appeal=logits("appeal"),
            whole=-np.logaddexp(0, -logits("start")) - np.logaddexp(0, -logits("end")),
            delivery=-_DOUBT_WEIGHT * doubt - np.maximum(0, _SLOW_WORDS_PER_SECOND - pace) - rough,
        )

    def as_moment(self) -> Numbers:
        return self.appeal + self.whole + self.delivery

    def as_lead(self, passages: Passages) -> Numbers:
        """As the one passage of a trailer that says what the episode is about."""
        return _logits(passages, "introduction") + _OVERVIEW_WHOLENESS * self.whole + self.delivery

    def as_overview(self, passages: Passages) -> Numbers:
        overview = passages.mean(passages.columns.logits("overview"))
        return overview + _OVERVIEW_WHOLENESS * self.whole + self.delivery
