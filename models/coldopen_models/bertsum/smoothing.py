"""Logits into scores. Stories come in runs, so there a sentence leans on its neighbours."""

import numpy as np
from numpy.typing import NDArray

from coldopen_models.bertsum.inputs import HEADS, Floats

# The log odds against changing between yes and no from one sentence to the next.
_SWITCH_COST = 1.0


def probabilities(logits: Floats) -> NDArray[np.float64]:
    smoothed = logits.astype(np.float64)
    story = smoothed[:, HEADS.index("story")]
    story += _carried(story) + _carried(story[::-1])[::-1]
    scores = np.asarray(0.5 + 0.5 * np.tanh(smoothed / 2))
    # An ad is written to sound like a hook or an introduction; the top-k rule sees only these.
    for head in ("overview", "hook"):
        scores[:, HEADS.index(head)] *= 1 - scores[:, HEADS.index("promo")]
    return scores


def _carried(logits: NDArray[np.float64]) -> NDArray[np.float64]:
    """What the earlier sentences add to each one's log odds, in a two-state Markov chain."""
    carried = np.zeros_like(logits)
    for index in range(1, len(logits)):
        before = logits[index - 1] + carried[index - 1]
        carried[index] = np.logaddexp(before, -_SWITCH_COST) - np.logaddexp(
            before - _SWITCH_COST, 0
        )
    return carried
