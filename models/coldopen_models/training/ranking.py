"""Fits the weights that turn sentence scores into a passage's rank.

The episodes here gave the scorer none of these labels, so its scores are as they are in use.
"""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits

from coldopen.columns import Columns
from coldopen.selection.candidates import Passages
from coldopen.selection.features import GROUPS, Features
from coldopen.selection.strategies import MOMENT_SECONDS
from coldopen.weights import RANKING_FILE
from coldopen_models.datasets import texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import OWN_TRAIN, records

_SOURCES = ("train/metamuse", "train/bitcoin", "train/changelog", "train/hpr")
_SHRINKAGE = 2.0

Listed = tuple[Features, Tensor]  # An episode's passages, and what each is worth.


def fit(bench: Bench, folder: Path) -> None:
    labelled = {record["id"] for record in bench.records("train/passages")}
    episodes = {r["id"]: r for r in bench.records(*_SOURCES) if r["id"] not in labelled}

    teasers = []  # Every passage of an episode, and its share of the creator's cold open.
    for text in bench.each(texts.with_cold_opens(episodes.values())):
        columns = Columns(bench.analysis(text).sentences)
        every = np.ones(len(columns), np.bool_)
        passages = Passages.within(columns, every, MOMENT_SECONDS, ~every)
        marked = np.array([text.marked[texts.places(s.words)].mean() for s in columns.sentences])
        teasers.append((GROUPS["appeal"](passages), torch.from_numpy(passages.mean(marked))))

    def judged(name: str) -> Iterator[tuple[Passages, Tensor]]:
        """Rows of the file are the first word, the last word + 1, and the verdicts."""
        for record in bench.each(list(records(OWN_TRAIN / name))):
            columns = Columns(bench.analysis(texts.from_turns(episodes[record["id"]])).sentences)
            rows = np.array(record["passages"])
            first, stop = np.searchsorted(np.cumsum(columns.words), rows[:, :2].T, "right")
            yield Passages(columns, first, stop), torch.from_numpy(rows[:, 2:]).double()

    picks, introductions = list(judged("picks.jsonl")), judged("introductions.jsonl")

    def edge(group: str, column: int) -> dict[str, float]:
        features = [GROUPS[group](passages) for passages, _ in picks]
        matrix = torch.cat([*map(_matrix, features)])
        labels = torch.cat([verdicts[:, column] for _, verdicts in picks])
        return _minimise(
            features[0],
            lambda w: binary_cross_entropy_with_logits(matrix @ w, labels, reduction="sum"),
        )

    def graded(group: str, lists: Iterable[tuple[Passages, Tensor]]) -> list[Listed]:
        """A judge's grade of 1 to 5 counts as a doubling a step."""
        return [(GROUPS[group](passages), 2 ** verdicts[:, -1]) for passages, verdicts in lists]

    weights = {
        "appeal": _ordering(teasers + graded("appeal", picks)),
        "start": edge("start", 0),
        "end": edge("end", 1),
        "introduction": _ordering(graded("introduction", introductions)),
    }
    (folder / RANKING_FILE.name).write_text(json.dumps(weights, indent=2) + "\n", "utf-8")


def _matrix(features: Features) -> Tensor:
    return torch.from_numpy(np.column_stack([*features.values()]))


def _ordering(episodes: Sequence[Listed]) -> dict[str, float]:
    """ListNet: in each episode, a passage should be drawn in proportion to its worth."""
    lists = [(_matrix(found), worth / worth.sum()) for found, worth in episodes if worth.any()]

    def loss(weights: Tensor) -> Tensor:
        each = [-shares @ (matrix @ weights).log_softmax(0) for matrix, shares in lists]
        return torch.stack(each).sum()

    return _minimise(episodes[0][0], loss)


def _minimise(features: Features, loss: Callable[[Tensor], Tensor]) -> dict[str, float]:
    weights = torch.zeros(len(features), dtype=torch.float64, requires_grad=True)
    optimiser = torch.optim.LBFGS([weights], max_iter=200, line_search_fn="strong_wolfe")

    def step() -> float:
        weights.grad = None
        total = loss(weights) + _SHRINKAGE * weights.square().sum()
        torch.autograd.backward(total)
        return total.item()

    optimiser.step(step)  # type: ignore[no-untyped-call]
    return {name: round(w, 3) for name, w in zip(features, weights.tolist(), strict=True)}
