"""The training loop."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import binary_cross_entropy_with_logits, softplus

from coldopen_models.bertsum.inputs import HEADS, Floats, TokenizedEpisode
from coldopen_models.datasets.corpus import LabelledEpisode
from coldopen_models.training.network import BertSum

BATCH_WINDOWS = 8
ENCODER_RATE = 1e-4
TOP_RATE = 4e-4
_WARM_UP = 0.06
_HOOK = HEADS.index("hook")
# A head weighs more where its labels are few or its mistakes are costly.
HEAD_WEIGHTS = {"overview": 1.5, "hook": 1.5, "promo": 2.0, "opens": 1.5, "independent": 1.5}
_RANKING_WEIGHT = 0.3


@dataclass(frozen=True)
class Example:
    document: TokenizedEpisode
    rows: range
    labels: Floats


def examples(
    network: BertSum, episodes: Iterable[LabelledEpisode], random: Random, keep_plain: float = 1.0
) -> Iterator[Example]:
    """Each episode's windows. One with nothing rare in it is kept with probability `keep_plain`."""
    rare = [HEADS.index(head) for head in ("overview", "hook", "promo", "boundary")]
    for episode in episodes:
        document = TokenizedEpisode(episode.sentences, network.tokenizer, "en", episode.title)
        for rows in document.ranges():
            labels = episode.labels[rows.start : rows.stop]
            judged = not np.isnan(labels[:, HEADS.index("independent")]).all()
            if judged or (labels[:, rare] > 0).any() or random.random() < keep_plain:
                yield Example(document, rows, labels)


def loss(logits: Tensor, labels: Tensor, by_head: Mapping[str, float]) -> Tensor:
    """Cross-entropy on the known labels, and a loss for each pair of hooks in the wrong order."""
    weights = ~labels.isnan() * torch.tensor([by_head.get(head, 1.0) for head in HEADS])
    entropy = binary_cross_entropy_with_logits(logits, labels.nan_to_num(), weights) * len(HEADS)
    better = (labels[:, _HOOK, None] - labels[:, _HOOK]).nan_to_num().clamp(min=0)
    disorder = softplus(logits[:, _HOOK] - logits[:, _HOOK, None])
    return entropy + _RANKING_WEIGHT * (better * disorder).sum() / better.sum().clamp(min=1)


def fit(
    network: BertSum,
    schedule: Sequence[Example],
    on_step: Callable[[float], None],
    lr_scale: float = 1.0,
    by_head: Mapping[str, float] = HEAD_WEIGHTS,
) -> None:
    """One pass over `schedule`, in its order. `on_step` gets the share done."""
    learning = [(name, p) for name, p in network.named_parameters() if p.requires_grad]
    groups = [
        {"params": [p for name, p in learning if name.startswith("bert.") == inner], "lr": rate}
        for inner, rate in ((True, ENCODER_RATE * lr_scale), (False, TOP_RATE * lr_scale))
    ]
    optimiser = torch.optim.AdamW(groups, betas=(0.9, 0.98), fused=True)
    batches = [schedule[at : at + BATCH_WINDOWS] for at in range(0, len(schedule), BATCH_WINDOWS)]
    steps = len(batches)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / (_WARM_UP * steps), 1 - step / steps)
    )
    for step, batch in enumerate(batches, 1):
        logits = network([e.document.window(e.rows, network.config.frozen) for e in batch])
        labels = torch.from_numpy(np.vstack([example.labels for example in batch]))
        error = loss(logits, labels, by_head)
        torch.autograd.backward(error)
        torch.nn.utils.clip_grad_norm_([p for _, p in learning], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()
        on_step(step / steps)
