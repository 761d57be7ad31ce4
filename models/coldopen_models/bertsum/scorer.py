"""Scores every sentence of an episode, in overlapping windows."""

from collections.abc import Sequence

import numpy as np

from coldopen.progress import Progress, silent
from coldopen_models.bertsum.inputs import WINDOW_TOKENS, Floats, TokenizedEpisode
from coldopen_models.bertsum.runtime import Network

OVERLAP_TOKENS = 64


def sentence_logits(
    network: Network,
    sentences: Sequence[str],
    progress: Progress = silent,
    size: int = WINDOW_TOKENS,
    overlap: int = OVERLAP_TOKENS,
) -> Floats:
    """A row a sentence. Of two windows, the one that shows more of its neighbours leads."""
    episode = TokenizedEpisode(sentences, network.tokenizer)
    ranges = list(episode.ranges(size, overlap))
    total = np.zeros((len(sentences), len(network.config.heads)), np.float32)
    weight = np.zeros((len(total), 1), np.float32)
    results = network.logits([episode.window(rows) for rows in ranges])
    for rows, logits in zip(ranges, results, strict=True):
        inward = np.arange(1, len(rows) + 1)[:, None]
        trust = np.minimum(inward, inward[::-1])
        total[rows] += logits * trust
        weight[rows] += trust
        progress("analyze", rows.stop / len(total))
    return total / weight
