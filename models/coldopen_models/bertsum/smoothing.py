"""Logits into scores. Ads and stories come in runs, so a sentence leans on its neighbours."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from coldopen.analysis import YES
from coldopen.columns import is_shows_own
from coldopen_models.bertsum.inputs import HEADS, Floats, Ints

# The log odds against changing between yes and no from one sentence to the next.
_SWITCH_COST = {"promo": 2.0, "story": 1.0}
_LONGEST_AD_MIDDLE_TOKENS = 360  # About 250 words.
_AD_MIDDLE = 0.6


def probabilities(logits: Floats, tokens: Ints) -> NDArray[np.float64]:
    smoothed = logits.astype(np.float64)
    for head, cost in _SWITCH_COST.items():
        own = smoothed[:, HEADS.index(head)]
        own += _carried(own, cost) + _carried(own[::-1], cost)[::-1]
    scores = np.asarray(0.5 + 0.5 * np.tanh(smoothed / 2))
    _bridge_ads(scores, tokens)
    # An ad is written to sound like a hook or an introduction; the top-k rule sees only these.
    for head in ("overview", "hook"):
        scores[:, HEADS.index(head)] *= 1 - scores[:, HEADS.index("promo")]
    return scores


def _bridge_ads(scores: NDArray[np.float64], tokens: Ints) -> None:
    """The middle of a host's long read is plain talk, and only its two ends give it away."""
    promo = scores[:, HEADS.index("promo")]
    shows_own = is_shows_own(
        scores[:, HEADS.index("overview")], scores[:, HEADS.index("housekeeping")]
    )
    # In a very short file, what lies between two ads is the show.
    longest = min(_LONGEST_AD_MIDDLE_TOKENS, tokens[promo < YES].sum() / 3)
    for before, after in pairwise(np.flatnonzero(promo >= YES)):
        middle = slice(before + 1, after)
        if tokens[middle].sum() <= longest and not shows_own[middle].any():
            promo[middle] = _AD_MIDDLE


def _carried(logits: NDArray[np.float64], cost: float) -> NDArray[np.float64]:
    """What the earlier sentences add to each one's log odds, in a two-state Markov chain."""
    carried = np.zeros_like(logits)
    for index in range(1, len(logits)):
        before = logits[index - 1] + carried[index - 1]
        carried[index] = np.logaddexp(before, -cost) - np.logaddexp(before - cost, 0)
    return carried
