"""Scores every sentence of an episode, in overlapping windows."""

from collections.abc import Sequence

import numpy as np

from coldopen.progress import Progress, silent
from coldopen_models.bertsum.inputs import Floats, TokenizedEpisode
from coldopen_models.bertsum.runtime import Network

OVERLAP_TOKENS = 64


def sentence_logits(
    network: Network,
    sentences: Sequence[str],
    progress: Progress = silent,
    known: dict[bytes, Floats] | None = None,
) -> Floats:
    """A row a sentence. Of two windows, the one that shows more of its neighbours leads.

    Windows that are `known` are not scored again, and the others are added.
    """
    episode = TokenizedEpisode(sentences, network.tokenizer)
    ranges = list(episode.ranges(overlap=OVERLAP_TOKENS))
    total = np.zeros((len(sentences), len(network.config.heads)), np.float32)
    weight = np.zeros((len(total), 1), np.float32)
    known = {} if known is None else known
    windows = [*map(episode.window, ranges)]
    names = [window.ids.tobytes() + window.places.tobytes() for window in windows]
    new = {name: window for name, window in zip(names, windows, strict=True) if name not in known}
    results = network.logits([*new.values()])
    for rows, name in zip(ranges, names, strict=True):
        logits = known[name] = known[name] if name in known else next(results)
        inward = np.arange(1, len(rows) + 1)[:, None]
        trust = np.minimum(inward, inward[::-1])
        total[rows] += logits * trust
        weight[rows] += trust
        progress("analyze", rows.stop / len(total))
    return total / weight
