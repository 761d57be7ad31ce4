"""Passages that a language model proposed. They raise a passage's rank and lift no rule."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from coldopen.columns import Numbers
from coldopen.selection.candidates import Passages
from coldopen.spans import Range

_BONUS = 30.0  # Far more than the local ranking tells passages apart by.


@dataclass(frozen=True, slots=True)
class Suggestions:
    overview: tuple[Range, ...] = ()
    moments: tuple[Range, ...] = ()  # Best first.


def bonus(passages: Passages, suggested: Sequence[Range]) -> Numbers:
    """The most for exactly the best suggestion; less for a later one or a different cut of it."""
    result = np.zeros(len(passages))
    for rank, (first, stop) in enumerate(suggested):
        shared = np.minimum(passages.stop, stop) - np.maximum(passages.first, first)
        either = np.maximum(passages.stop, stop) - np.minimum(passages.first, first)
        worth = _BONUS * (0.5 + 0.5 * 0.85**rank)
        result = np.maximum(result, worth * shared.clip(min=0) / either)
    return result
