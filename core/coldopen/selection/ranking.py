"""Each sentence's ratings: estimated from its scores, then read by the critic where they are high.

`coldopen train --part ranking` fits the estimate.
"""

import json
from functools import cache

import numpy as np

from coldopen.columns import Columns, Flags, Numbers
from coldopen.selection.config import SelectionConfig
from coldopen.selection.critic import RATINGS, Critic
from coldopen.spans import Range
from coldopen.weights import RANKING_FILE

STARTS, LANDS, APPEAL, INTRODUCES, ADVERTISES = range(len(RATINGS))
EVIDENCE = {
    "starts": ("independent", "opens"),
    "lands": ("conclusive", "closes"),
    "appeal": ("hook", "overview"),
    "introduces": ("overview",),
    "advertises": ("promo",),
}


def sigmoid(logits: Numbers) -> Numbers:
    return np.asarray(0.5 + 0.5 * np.tanh(logits / 2))


@cache
def _weights() -> dict[str, dict[str, float]]:
    weights: dict[str, dict[str, float]] = json.loads(RANKING_FILE.read_bytes())
    return weights


def estimate(columns: Columns) -> Numbers:
    """Log odds: a row a sentence, and a column for each of RATINGS."""
    return np.column_stack(
        [
            sum((own[score] * columns.logits(score) for score in EVIDENCE[name]), own["bias"])
            for name, own in ((name, _weights()[name]) for name in RATINGS)
        ]
    )


def best_stretches(
    columns: Columns, worth: Numbers, count: int, words: int, unread: Flags
) -> list[Range]:
    """The stretches around the most worth. Each takes its sentences out of `unread`."""
    said = np.concatenate([[0], np.cumsum(columns.words)])
    core_stop = np.searchsorted(said, said[:-1] + words / 2).clip(max=len(columns))
    stretches = []
    for _ in range(count):
        running = np.concatenate([[0], np.cumsum(worth * columns.words * unread)])
        gain = (running[core_stop] - running[:-1]) * unread
        if not gain.any():
            break
        core = int(gain.argmax())
        first = int(np.searchsorted(said, said[core] - words / 4))
        stop = min(int(np.searchsorted(said, said[first] + words)), len(columns))
        unread[first : max(stop, core + 1)] = False
        stretches.append((first, max(stop, core + 1)))
    return stretches


def rate(
    columns: Columns,
    ratings: Numbers,
    worths: list[tuple[Numbers, int]],
    usable: Flags,
    critic: Critic,
    config: SelectionConfig,
) -> Numbers:
    """The estimate, improved where each worth is highest, in that many stretches."""
    unread = usable.copy()
    stretches = [
        stretch
        for worth, count in worths
        for stretch in best_stretches(columns, worth, count, config.stretch_words, unread)
    ]
    improved = ratings - config.unread
    read = critic.rate([columns.texts[first:stop] for first, stop in stretches])
    for (first, stop), found in zip(stretches, read, strict=True):
        own = ratings[first:stop]
        improved[first:stop] = own + config.critic_share * (found - own)
    return improved
