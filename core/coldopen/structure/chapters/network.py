"""A small convolutional network that reads an episode's features and rates each chapter start.

Audio shows no turns, so it also learned to tell where a host asks and a guest answers.
`coldopen_models.training.chapters` holds the same network in torch.
"""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from coldopen.columns import Numbers
from coldopen.structure.chapters.features import Features
from coldopen.text.english import CUES_FILE, NETWORK_FILE
from coldopen.text.languages import ENGLISH

STEPS = (1, 2, 4, 8, 16, 1)  # Each layer sees a sentence, and those this far before and after.


@cache
def _load(folder: Path) -> tuple[dict[str, int], dict[str, NDArray[np.float32]]]:
    cues = (folder / CUES_FILE).read_text("utf-8").splitlines()
    with np.load(folder / NETWORK_FILE) as file:
        tensors = {name: tensor.astype(np.float32) for name, tensor in file.items()}
    return {cue: row for row, cue in enumerate(cues)}, tensors


def start_logits(texts: Sequence[str], language: str, folder: Path) -> Numbers:
    """For each sentence, the log of its chance to start a chapter, plus a constant."""
    cues, tensors = _load(folder)
    found = (
        Features.of(texts, cues, folder) if language == ENGLISH else Features.of(texts, {}, None)
    )

    def linear(name: str, *parts: Numbers) -> Numbers:
        return np.asarray(np.hstack(parts) @ tensors[f"{name}.weight"].T + tensors[f"{name}.bias"])

    owners = np.repeat(np.arange(len(texts)), found.counts)
    columns = tensors["cues.weight"][found.cues].T
    sums = np.column_stack([np.bincount(owners, column, len(texts)) for column in columns])
    wording = sums / np.sqrt(found.counts[:, None] + 1)
    state = linear("first", wording - wording.mean(axis=0), found.numbers.astype(np.float64))
    for layer, step in enumerate(STEPS):
        padded = np.pad(state, ((step, step), (0, 0)))
        state += linear(f"layers.{layer}", padded[: -2 * step], state, padded[2 * step :]).clip(0)
    return linear("heads", state)[:, 0]
