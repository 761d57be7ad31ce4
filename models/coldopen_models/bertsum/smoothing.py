"""Logits into scores. Ads and stories come in runs, so a sentence leans on its neighbours."""

import numpy as np
from numpy.typing import NDArray

from coldopen_models.bertsum.inputs import HEADS, Floats

# The log odds against changing between yes and no from one sentence to the next.
_SWITCH_COST = {"promo": 1.0, "story": 1.0}


def probabilities(logits: Floats) -> NDArray[np.float64]:
    smoothed = logits.astype(np.float64)
    for head, cost in _SWITCH_COST.items():
        own = smoothed[:, HEADS.index(head)]
        own += _carried(own, cost) + _carried(own[::-1], cost)[::-1]
    scores = np.asarray(0.5 + 0.5 * np.tanh(smoothed / 2))
    # An ad is written to sound like a hook or an introduction; the top-k rule sees only these.
    for head in ("overview", "hook"):
        scores[:, HEADS.index(head)] *= 1 - scores[:, HEADS.index("promo")]
    return scores


def _carried(logits: NDArray[np.float64], cost: float) -> NDArray[np.float64]:
    """What the earlier sentences add to each one's log odds, in a two-state Markov chain."""
    carried = np.zeros_like(logits)
    for index in range(1, len(logits)):
        before = logits[index - 1] + carried[index - 1]
        carried[index] = np.logaddexp(before, -cost) - np.logaddexp(before - cost, 0)
    return carried
