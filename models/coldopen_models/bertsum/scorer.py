"""Scores every sentence of an episode, in overlapping windows."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import onnxruntime

from coldopen.analysis import Scores
from coldopen.progress import Progress, silent
from coldopen_models.bertsum import ad_wording
from coldopen_models.bertsum.graph import build
from coldopen_models.bertsum.inputs import HEADS, Floats, TokenizedEpisode
from coldopen_models.bertsum.smoothing import probabilities
from coldopen_models.bertsum.weights import Weights
from coldopen_models.quantisation import restore

OVERLAP_TOKENS = 64


class Scorer:
    def __init__(self, weights: Weights, threads: int) -> None:
        self.config = weights.config
        self._weights = weights
        self._threads = threads
        # A window a core beats all cores on one window: the matrices are small.
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._session = onnxruntime.InferenceSession(
            build(weights), options, providers=["CPUExecutionProvider"]
        )

    def score(
        self, sentences: Sequence[str], language: str, title: str = "", progress: Progress = silent
    ) -> list[Scores]:
        document = TokenizedEpisode(sentences, self._weights.tokenizer, language, title)
        logits = self.logits(document, progress)
        if self.config.frozen and language != "en":
            promo = HEADS.index("promo")
            logits[:, promo] = ad_wording.boost_ad_phrases(logits[:, promo], sentences)
        scores = probabilities(logits, document.lengths)
        return [
            Scores(**dict(zip(HEADS, row, strict=True)), centrality=round(central, 5))
            for row, central in zip(scores.round(5).tolist(), document.centrality, strict=True)
        ]

    def logits(self, document: TokenizedEpisode, progress: Progress = silent) -> Floats:
        """A row a sentence. Of two windows, the one that shows more of its neighbours leads."""
        ranges = list(document.ranges(OVERLAP_TOKENS))
        total = np.zeros((len(document.centrality), len(HEADS)), np.float32)
        weight = np.zeros((len(total), 1), np.float32)
        with ThreadPoolExecutor(self._threads) as pool:
            results = pool.map(lambda rows: self._run(document, rows), ranges)
            for rows, logits in zip(ranges, results, strict=True):
                inward = np.arange(1, len(rows) + 1)[:, None]
                trust = np.minimum(inward, inward[::-1])
                total[rows] += logits * trust
                weight[rows] += trust
                progress("analyze", rows.stop / len(total))
        return total / weight

    def _run(self, document: TokenizedEpisode, rows: range) -> Floats:
        window = document.window(rows, self.config.frozen)
        table = partial(restore, self._weights.tensors)
        embeddings = (
            table("bert.embeddings.word_embeddings.weight", window.ids)
            + table("bert.embeddings.position_embeddings.weight", window.positions)
            + table("bert.embeddings.token_type_embeddings.weight", window.segments)
        )
        feed = {
            "embeddings": embeddings[None],
            "attention": window.attention[None, None],
            "pooling": window.pooling[None],
            "context": window.context[None],
        }
        logits: Floats = self._session.run(None, feed)[0][0]
        return logits
