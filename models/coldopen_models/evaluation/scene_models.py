"""The scene detectors that Alrashid compares. Each learns from some works and scores others."""

from collections.abc import Callable, Sequence
from functools import partial
from tempfile import TemporaryDirectory

import numpy as np
import pycrfsuite
import torch
from textblob.en import tag

from coldopen.columns import Numbers
from coldopen.structure.scenes.features import Evidence
from coldopen.text.languages import ENGLISH
from coldopen_models.bertsum.inputs import HEADS, TokenizedEpisode
from coldopen_models.bertsum.scorer import OVERLAP_TOKENS
from coldopen_models.datasets.works import Work, boundaries
from coldopen_models.evaluation.podsumm import ENCODER
from coldopen_models.training.network import BertSum
from coldopen_models.training.scenes import start_weights, teach

Detector = Callable[[Work], Numbers]  # The log odds that each sentence starts a scene.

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
    torch.manual_seed(0)
    network = BertSum(ENCODER)
    if alone:  # The encoder is tuned, but sees one sentence as a frozen one does; so does the head.
        network.config = network.config.model_copy(update={"frozen": True})
        network.sentences.layer = torch.nn.ModuleList()
        torch.nn.init.zeros_(network.context.weight).requires_grad_(False)
    episodes = [work.opening().episode() for work in works]
    teach(network, episodes, lambda *_: None, 1.0, _KEEP_PLAIN)

    @torch.no_grad()
    def detect(work: Work) -> Numbers:
        document = TokenizedEpisode(work.sentences, network.tokenizer, ENGLISH, "")
        odds, done = np.zeros(len(work.sentences)), 0
        for rows in document.ranges(0 if alone else OVERLAP_TOKENS):
            logits = network([document.window(rows, alone)])[:, HEADS.index("boundary")]
            odds[done : rows.stop], done = logits[done - rows.start :].numpy(), rows.stop
        return odds

    return detect


LEARNERS: dict[str, Callable[[Sequence[Work]], Detector]] = {
    "CRF": _crf,
    "BERT": partial(_bert, alone=True),
    "BERT with context": partial(_bert, alone=False),
    "Coldopen's cues": _cues,
}
