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

# The scorer looks better than it is on the labelled episodes, which it learned from. Only they
# say where the overview and the ads are; a few weights need few, and short ones are quick to score.
_NEED_LABELS = ("introduces", "advertises")
_EPISODES, _MOST_WORDS = 90, 4500


def fit(bench: Bench, known: dict[str, Record], folder: Path) -> None:
    english = [one for one in known.values() if "genre" in one and one["language"] == ENGLISH]
    short = [
        episode
        for episode in english
        if "hooks" in episode and len(" ".join(episode["sentences"]).split()) <= _MOST_WORDS
    ]
    labelled = _rated(bench, Random(0).sample(short, min(_EPISODES, len(short))))
    unseen = _rated(bench, [episode for episode in english if "hooks" not in episode])
    weights = {}
    for at, name in enumerate(RATINGS):
        columns, labels = labelled if name in _NEED_LABELS else unseen
        weights[name] = _regression(columns, EVIDENCE[name], labels[:, at])
    (folder / RANKING_FILE.name).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


def _rated(bench: Bench, episodes: list[Record]) -> tuple[Columns, Numbers]:
    """The sentences of their stretches, and each one's ratings."""
    stretches = verdicts.stretches({episode["id"]: episode for episode in episodes})
    rated = {stretch.episode["id"]: stretch.episode for stretch in stretches}
    scored = {e["id"]: bench.scored(e).sentences for e in bench.each([*rated.values()])}
    columns = Columns([scored[s.episode["id"]][row] for s in stretches for row in s.rows])
    return columns, np.vstack([stretch.labels for stretch in stretches], dtype=np.float64)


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
