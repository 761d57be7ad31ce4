"""Ranks a chapter's phrases by their likeness to the title that an editor would write."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from coldopen.columns import Numbers
from coldopen.structure.chapters.candidates import Candidate, shortlists
from coldopen.structure.chapters.tagging import read_lexicon

RANKER_FILE = "titles.npz"


@cache
def _load(folder: Path) -> dict[str, Numbers]:
    with np.load(folder / RANKER_FILE) as file:
        return dict(file)


def ranked(chapters: Sequence[Sequence[str]], folder: Path) -> Iterator[list[Candidate]]:
    """Each chapter's phrases, the best first."""
    tensors = _load(folder)
    for found, features in shortlists(chapters, read_lexicon(folder)):
        if found:
            worth = (features @ tensors["hidden"] + tensors["bias"]).clip(0) @ tensors["output"]
            found = [found[row] for row in np.argsort(-worth, kind="stable")]
        yield found
