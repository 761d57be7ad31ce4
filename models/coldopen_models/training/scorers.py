"""Trains a scorer: from a pretrained encoder by the recipe, or onward from the shipped one."""

from collections.abc import Callable
from pathlib import Path
from random import Random

import torch

from coldopen.errors import BadInputError
from coldopen_models.bertsum.inputs import HEADS
from coldopen_models.bertsum.weights import Weights
from coldopen_models.datasets import corpus
from coldopen_models.training import recipe
from coldopen_models.training.augmentation import scatter
from coldopen_models.training.fitting import HEAD_WEIGHTS, examples, fit
from coldopen_models.training.network import BertSum

ENCODERS = {
    "english": "sentence-transformers/all-MiniLM-L12-v2",
    "multilingual": "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
}
_FEW_EDGES = {"independent": 6.0, "conclusive": 4.0}  # The first pass has few of these labels.
_POLISH_LR_SCALE = 0.7
# In log odds. A new show's ads score lower than those learned from; set on devtools.fm's.
_PROMO_SHIFT = 1.5
_OWN_PASSES = 2
_OWN_LR_SCALE = 0.4  # Of the recipe's learning rates, so that what was learned before is kept.
_REHEARSED_ADS = 3  # For each of the user's episodes, whose own ads may be few or unmarked.

OnStep = Callable[[float], None]


def from_recipe(part: str, data: Path, encoder: str | None, on_step: OnStep) -> Weights:
    torch.manual_seed(0)
    network = BertSum(encoder or ENCODERS[part], frozen=part == "multilingual")
    mix, shows = recipe.schedule(network, data, Random(0))
    second = recipe.polish(network, data, mix, Random(0))
    if network.config.frozen:
        fit(network, recipe.for_frozen([*mix, *second], Random(0)), on_step)
    else:
        share = len(mix) / (len(mix) + len(second))
        fit(network, mix, lambda done: on_step(done * share), by_head=HEAD_WEIGHTS | _FEW_EDGES)
        fit(network, second, lambda done: on_step(share + done * (1 - share)), _POLISH_LR_SCALE)
    network.heads.bias.data[HEADS.index("promo")] += _PROMO_SHIFT
    return _weights(network, shows)


def from_own_episodes(start: Weights, path: Path, on_step: OnStep) -> Weights:
    episodes = [episode for episode in corpus.labelled_episodes(path) if episode.sentences]
    if not any((episode.labels > 0).any() for episode in episodes):
        raise BadInputError(f"{path} has no labelled passage to learn from.")
    random, ads = Random(0), recipe.written_ads()
    network = BertSum.from_weights(start)
    mix = []
    for _ in range(_OWN_PASSES):
        rehearsed = random.choices(ads, k=_REHEARSED_ADS * len(episodes))
        one_pass = list(examples(network, scatter(episodes, rehearsed, random, 0), random))
        mix += random.sample(one_pass, len(one_pass))
    fit(network, mix, on_step, _OWN_LR_SCALE)
    return _weights(network, {episode.show for episode in episodes if episode.show})


def _weights(network: BertSum, shows: set[str]) -> Weights:
    seen = tuple(sorted(shows | set(network.config.shows)))
    network.config = network.config.model_copy(update={"shows": seen})
    return network.weights()
