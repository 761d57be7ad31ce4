"""The training loop."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random
from typing import Any

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits
from torch.nn.utils.rnn import pad_sequence

from coldopen_models.bertsum.inputs import (
    HEADS,
    WINDOW_TOKENS,
    Floats,
    TokenizedEpisode,
    TokenWindow,
)
from coldopen_models.datasets.corpus import LabelledEpisode
from coldopen_models.training.network import BertSum

OnStep = Callable[[float], None]  # Gets the share that is done.

_WARM_UP = 0.06
_SORTED_TOGETHER = 512
_CPU_TOKENS = 800  # At once. More overflow the processor's cache, and are slower.
# A head weighs more where its labels are few or its mistakes are costly.
_HEAVY, _LIGHT = ("hook", "promo", "quote", "chosen", "who"), ("story", "housekeeping")
_HEAD_WEIGHTS = np.array([2 if h in _HEAVY else 0.5 if h in _LIGHT else 1 for h in HEADS], "f4")
_USUAL_TOKENS = 15  # Of a sentence. Its weight grows up to twice that, so "Yeah." counts little.


@dataclass(frozen=True)
class Example:
    window: TokenWindow
    labels: Floats  # (sentences, heads); NaN where nothing is known.
    weights: Floats  # The same shape.


@dataclass(frozen=True)
class Rates:
    adapters: float = 4e-4
    top: float = 4e-4
    batch_tokens: int = 8192


def examples(
    network: BertSum, episodes: Iterable[LabelledEpisode], random: Random
) -> Iterator[Example]:
    """The scorer's, cut into windows at other places each time."""
    for episode in episodes:
        text = TokenizedEpisode(episode.sentences, network.tokenizer)
        for rows in text.ranges(first_size=random.randint(WINDOW_TOKENS // 2, WINDOW_TOKENS)):
            window = text.window(rows)
            by_length = (window.lengths / _USUAL_TOKENS).clip(max=2).astype(np.float32)
            labels = episode.labels[rows.start : rows.stop]
            yield Example(window, labels, np.outer(by_length, _HEAD_WEIGHTS))


def _batches(schedule: Sequence[Example], tokens: int) -> Iterator[list[Example]]:
    """Nearby windows of like length go together, so that little is padding."""
    random = Random(0)
    for at in range(0, len(schedule), _SORTED_TOGETHER):
        batches: list[list[Example]] = [[]]
        for example in sorted(
            schedule[at : at + _SORTED_TOGETHER], key=lambda e: len(e.window.ids)
        ):
            if batches[-1] and (len(batches[-1]) + 1) * len(example.window.ids) > tokens:
                batches.append([])
            batches[-1].append(example)
        yield from random.sample(batches, len(batches))


def fit(
    network: BertSum,
    schedule: Sequence[Example],
    rates: Rates,
    on_step: OnStep,
    encoded: Callable[[Sequence[Example]], Tensor] | None = None,
) -> None:
    """One pass over `schedule`. With `encoded`, the encoder is left as it is."""
    tuned = network.tuned()
    inner = [tuned.pop(name) for name in [*tuned] if name.startswith(("encoder.", "segments"))]
    groups: list[dict[str, Any]] = [
        {"params": inner, "lr": rates.adapters},
        {"params": [*tuned.values()]},
    ]
    optimiser = torch.optim.AdamW(groups, rates.top, betas=(0.9, 0.98), fused=True)
    batches = [*_batches(schedule, rates.batch_tokens)]
    steps = len(batches)
    decay = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    network.train()
    network.encoder.train(network.device == "cuda")  # Dropout costs a CPU a third of its time.
    in_parts = network.device == "cpu" and not encoded
    for step, batch in enumerate(batches, 1):
        sentences = sum(len(example.labels) for example in batch)
        for part in _batches(batch, _CPU_TOKENS) if in_parts else [batch]:
            logits = network([e.window for e in part], encoded(part) if encoded else None)
            labels = logits.new_tensor(np.vstack([example.labels for example in part]))
            weights = logits.new_tensor(np.vstack([example.weights for example in part]))
            known = weights * ~labels.isnan()
            loss = binary_cross_entropy_with_logits(logits, labels.nan_to_num(), known)
            torch.autograd.backward(loss * logits.numel() / sentences)
        torch.nn.utils.clip_grad_norm_([*inner, *tuned.values()], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        decay.step()
        on_step(step / steps)
    network.eval()


def fit_top(
    network: BertSum, given: Sequence[Example], passes: int, rates: Rates, on_step: OnStep
) -> None:
    """Tunes the sentence layers and the heads alone, so the encoder reads each window once.

    Where a label is unknown the network's present answer stands in, so that it does not drift.
    """
    vectors: dict[int, Tensor] = {}
    filled = []
    with torch.no_grad():
        for done, example in enumerate(given):
            on_step(0.9 * done / len(given))
            encoded = network.encode([example.window])
            now = network([example.window], encoded).sigmoid().cpu().numpy()
            labels = np.where(np.isnan(example.labels), now, example.labels)
            filled.append(Example(example.window, labels, example.weights))
            vectors[id(example.window)] = encoded[0]

    def remembered(batch: Sequence[Example]) -> Tensor:
        return pad_sequence([vectors[id(example.window)] for example in batch], batch_first=True)

    random = Random(0)
    schedule = [one for _ in range(passes) for one in random.sample(filled, len(filled))]
    fit(network, schedule, rates, lambda done: on_step(0.9 + 0.1 * done), remembered)
