"""Fits the estimate of a sentence's ratings from its scores, on the stretches' verdicts."""

import json
from pathlib import Path
from random import Random

import numpy as np
from sklearn.linear_model import LogisticRegression

from coldopen.columns import Columns, Numbers
from coldopen.selection.critic import RATINGS
from coldopen.selection.ranking import EVIDENCE
from coldopen.text.languages import ENGLISH
from coldopen.weights import RANKING_FILE
from coldopen_models.datasets import verdicts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record

# A few weights need few episodes, and short ones are quick to score.
_EPISODES, _MOST_WORDS = 90, 4500


def sample(known: dict[str, Record]) -> list[Record]:
    short = [
        episode
        for episode in known.values()
        if episode.get("language", ENGLISH) == ENGLISH
        and "genre" in episode
        and sum(len(text.split()) for text in episode["sentences"]) <= _MOST_WORDS
    ]
    return Random(0).sample(short, min(_EPISODES, len(short)))


def fit(bench: Bench, known: dict[str, Record], folder: Path) -> None:
    stretches = verdicts.stretches({episode["id"]: episode for episode in sample(known)})
    episodes = {stretch.episode["id"]: stretch.episode for stretch in stretches}
    scored = {e["id"]: bench.scored(e).sentences for e in bench.each([*episodes.values()])}
    columns = Columns([scored[s.episode["id"]][row] for s in stretches for row in s.rows])
    labels = np.vstack([stretch.labels for stretch in stretches])
    weights = {
        name: _regression(columns, EVIDENCE[name], own)
        for name, own in zip(RATINGS, labels.T, strict=True)
    }
    (folder / RANKING_FILE.name).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


def _regression(columns: Columns, names: tuple[str, ...], labels: Numbers) -> dict[str, float]:
    """A label between 0 and 1 counts as part of a yes and part of a no."""
    known = ~np.isnan(labels)
    matrix = np.column_stack([columns.logits(name) for name in names])[known]
    shares = np.concatenate([labels[known], 1 - labels[known]])
    model = LogisticRegression().fit(
        np.vstack([matrix] * 2), np.repeat([1, 0], len(matrix)), shares
    )
    fitted = [*model.coef_[0], *model.intercept_]
    return {name: round(float(w), 3) for name, w in zip((*names, "bias"), fitted, strict=True)}
