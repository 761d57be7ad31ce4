"""Fits the scene segmenter's weights, and tunes a scorer on someone's own scenes."""

import json
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from coldopen.columns import Columns, Flags, Numbers
from coldopen.structure.scenes.features import BIAS, Evidence
from coldopen.structure.scenes.segmentation import Weights, peaks, start_logits
from coldopen.text.languages import ENGLISH
from coldopen.weights import SCENES_FILE
from coldopen_models.bertsum.weights import Weights as ScorerWeights
from coldopen_models.datasets import works
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import OWN_TRAIN
from coldopen_models.training.fitting import OnStep
from coldopen_models.training.scorers import tune

_PASSES = 30  # Scene starts are few: in six passes, a short text teaches nothing.
_SHRINKAGE = 6.0
_OWN_INTERCEPT = 2.5  # A larger column is shrunk less.
# Tense and dialogue. From so few texts, the others would teach that any opening is background.
_ASIDE_FEATURES = (
    *("habit", "state", "present", "pluperfect", "arrival", "departure", "later"),
    *("said", "speech", "spoken", "question", "talk ends", "length"),
)


def _regression(names: Sequence[str], matrix: Numbers, labels: Flags) -> dict[str, float]:
    """Columns after the named ones are fitted, and then dropped."""
    model = LogisticRegression(C=1 / _SHRINKAGE, solver="newton-cholesky").fit(matrix, labels)
    return dict(zip(names, model.coef_[0].tolist(), strict=False)) | {BIAS: model.intercept_[0]}


def start_weights(texts: Sequence[Evidence], starts: Sequence[Flags]) -> dict[str, float]:
    """Each text has its own intercept, since labellers differ tenfold in how often they cut."""
    matrix = np.vstack([np.column_stack([*text.columns.values()]) for text in texts])
    owners = np.repeat(_OWN_INTERCEPT * np.eye(len(texts)), [*map(len, starts)], axis=0)
    weights = _regression([*texts[0].columns], np.hstack([matrix, owners]), np.concatenate(starts))
    weights[BIAS] -= np.mean([np.log(np.exp(text.logits(weights)).mean()) for text in texts])
    return weights


def level(logits: Sequence[Numbers], share: float) -> float:
    """The odds above which the peaks are this share of the sentences."""
    heights = np.sort(np.concatenate([own[peaks(own - own.min() + 1)] for own in logits]))[::-1]
    return float(heights[min(round(share * sum(map(len, logits))), len(heights) - 1)])


def fit_segmenter(bench: Bench, folder: Path) -> None:
    """StoryLab marks only boundaries, and long scenes; their rate comes from the SceneML texts.

    The scorer has learned StoryLab's boundaries, so its scores for those works are not used.
    """
    marked = works.from_brat(OWN_TRAIN / "scenes")
    every = [*marked, *map(works.from_storylab, bench.records("train/scenes_storylab"))]
    scored = [Columns(bench.analysis(work.text).sentences).logits("boundary") for work in marked]
    starts = [works.boundaries(work.segments) for work in every]
    asides = np.concatenate([works.of_kind(work.segments, "non-scene") for work in marked])
    fitted: Weights = {}
    for name, language in (("english", ENGLISH), ("other", "xx")):
        texts = [Evidence.of(work.sentences, language) for work in bench.each(every)]
        own, start = texts[: len(marked)], start_weights(texts, starts)
        logits = [
            start_logits(text.logits(start), said) for text, said in zip(own, scored, strict=True)
        ]
        threshold = level(logits, float(np.concatenate(starts[: len(marked)]).mean()))
        names = [feature for feature in own[0].columns if feature.startswith(_ASIDE_FEATURES)]
        matrix = np.vstack([np.column_stack([text.columns[n] for n in names]) for text in own])
        answers = {
            "start": start,
            "non-scene": _regression(names, matrix, asides),
            "threshold": {"start": threshold},
        }
        fitted[name] = {
            question: {feature: round(weight, 3) for feature, weight in weights.items()}
            for question, weights in answers.items()
        }
    (folder / SCENES_FILE.name).write_text(json.dumps(fitted, indent=2) + "\n", "utf-8")


def tune_scorer(
    start: ScorerWeights, marked: Sequence[works.Work], on_step: OnStep
) -> ScorerWeights:
    episodes = [work.episode() for work in marked]
    for work, episode in zip(marked, episodes, strict=True):
        episode["story"][:] = ~works.of_kind(work.segments, "non-scene")
    return tune(start, episodes, on_step, _PASSES)
