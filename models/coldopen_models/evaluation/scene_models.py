"""The scene detectors that Alrashid compares. Each learns from some works and scores others."""

from collections.abc import Callable, Sequence
from functools import partial
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
import torch
from textblob.en import tag

from coldopen.columns import Numbers
from coldopen.structure.scenes.features import Evidence
from coldopen.text.languages import ENGLISH
from coldopen_models.bertsum.inputs import HEADS
from coldopen_models.bertsum.scorer import sentence_logits
from coldopen_models.datasets.works import Work, boundaries
from coldopen_models.evaluation.podsumm import SMALL, SMALL_RATES
from coldopen_models.training.fitting import examples, fit
from coldopen_models.training.network import BertSum
from coldopen_models.training.scenes import start_weights

Detector = Callable[[Work], Numbers]  # The log odds that each sentence starts a scene.

_PASSES = 3
_KEEP_PLAIN = 0.3  # Of the windows without a boundary.
_CONTEXT_SENTENCES = 2


def _cues(works: Sequence[Work]) -> Detector:
    texts = [Evidence.of(work.sentences, ENGLISH) for work in works]
    weights = start_weights(texts, [boundaries(work.segments) for work in works])
    return lambda work: Evidence.of(work.sentences, ENGLISH).logits(weights)


def _attributes(work: Work) -> list[list[str]]:
    """Transition phrases, parts of speech and named entities, of a sentence and its neighbours."""
    columns, own = Evidence.of(work.sentences, ENGLISH).columns, []
    for row, text in enumerate(work.sentences):
        tags = [part for _, part in tag(text)]
        names = ("time", "later", "opening concurrence", "new person", "new place")
        own.append([*(n for n in names if columns[n][row]), *sorted({*tags}), f"^{tags[:1]}"])
    reach = range(-_CONTEXT_SENTENCES, _CONTEXT_SENTENCES + 1)
    return [
        [
            f"{step}:{name}"
            for step in reach
            if 0 <= row + step < len(own)
            for name in own[row + step]
        ]
        for row in range(len(own))
    ]


def _crf(works: Sequence[Work]) -> Detector:
    trainer = pycrfsuite.Trainer(params={"c2": 5.0, "max_iterations": 100}, verbose=False)
    for work in map(Work.opening, works):
        trainer.append(_attributes(work), [*map(str, boundaries(work.segments))])
    tagger = pycrfsuite.Tagger()
    with TemporaryDirectory() as folder:
        trainer.train(f"{folder}/crf")
        tagger.open(f"{folder}/crf")

    def detect(work: Work) -> Numbers:
        tagger.set(_attributes(work))
        no = np.array([tagger.marginal("False", row) for row in range(len(work.sentences))])
        return np.asarray(np.log((1 - no).clip(1e-9) / no))

    return detect


def _bert(works: Sequence[Work], alone: bool) -> Detector:
    """With `alone`, each sentence is a text of its own."""
    torch.manual_seed(0)
    network, random, head = BertSum(SMALL), Random(0), HEADS.index("boundary")
    episodes = [work.opening().episode() for work in works]
    if alone:
        episodes = [e.part(row, row + 1) for e in episodes for row in range(len(e.sentences))]
    schedule = []
    for _ in range(_PASSES):
        every = examples(network, episodes, random)
        some = [e for e in every if e.labels[:, head].any() or random.random() < _KEEP_PLAIN]
        schedule += random.sample(some, len(some))
    fit(network, schedule, SMALL_RATES, lambda _: None)

    def detect(work: Work) -> Numbers:
        texts = [[text] for text in work.sentences] if alone else [work.sentences]
        return np.concatenate([sentence_logits(network, t)[:, head] for t in texts], dtype=float)

    return detect


LEARNERS: dict[str, Callable[[Sequence[Work]], Detector]] = {
    "CRF": _crf,
    "BERT": partial(_bert, alone=True),
    "BERT with context": partial(_bert, alone=False),
    "Coldopen's cues": _cues,
}
