"""Ranks a chapter's phrases: by likeness to an editor's title, then by how usable they are."""

from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path

import numpy as np

from coldopen.columns import Numbers
from coldopen.structure.chapters.candidates import Candidate
from coldopen.structure.chapters.title_features import shortlists

RANKER_FILE = "titles.npz"
_FINALISTS = 8  # Only the likeliest phrases were judged, so the second model knows no others.
_LATENESS, _OPENING_WORDS = 0.6, 25


@cache
def _load(folder: Path) -> dict[str, Numbers]:
    with np.load(folder / RANKER_FILE) as file:
        return dict(file)


def _lateness(phrase: Candidate) -> float:
    """The training chapters keep to one subject, but those that are found may drift to the next."""
    return float(_LATENESS * np.log1p(phrase.place / _OPENING_WORDS) / np.sqrt(phrase.uses))


def ranked(chapters: Sequence[Sequence[str]], folder: Path) -> Iterator[list[Candidate]]:
    """Each chapter's phrases, the best first."""
    tensors = _load(folder)
    for found, features in shortlists(chapters, folder):
        if found:
            worth = (features @ tensors["hidden"] + tensors["bias"]).clip(0) @ tensors["output"]
            best, rest = np.split(np.argsort(-worth, kind="stable"), [_FINALISTS])
            odds = np.column_stack([features, worth])[best] @ tensors["usable"]
            odds -= [_lateness(found[row]) for row in best]
            best = best[np.argsort(-odds, kind="stable")]
            found = [found[row] for row in (*best, *rest)]
        yield found
