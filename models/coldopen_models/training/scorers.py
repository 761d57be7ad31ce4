"""Trains a scorer: from a pretrained encoder by the recipe, or onward from the shipped one."""

from collections.abc import Sequence
from pathlib import Path
from random import Random

import numpy as np
import torch

from coldopen.errors import BadInputError
from coldopen_models.bertsum.inputs import HEADS
from coldopen_models.bertsum.pretrained import ENGLISH_ENCODER, MULTILINGUAL_ENCODER
from coldopen_models.bertsum.weights import Config, Weights
from coldopen_models.datasets import corpus
from coldopen_models.datasets.corpus import LabelledEpisode
from coldopen_models.training import recipe
from coldopen_models.training.fitting import Example, OnStep, Rates, examples, fit, fit_top
from coldopen_models.training.network import BertSum

_RECIPES = {
    "english": (ENGLISH_ENCODER, Rates()),
    "multilingual": (MULTILINGUAL_ENCODER, Rates(adapters=2.5e-4, top=3e-4)),
}
_STANDARDISING_WINDOWS = 64
_OWN_PASSES = 6
_OWN_RATES = Rates(top=2e-4, batch_tokens=2048)
_REHEARSED_ADS = 2  # For each of the user's episodes, whose own ads may be few or unmarked.


def from_recipe(part: str, data: Path, encoder: str | None, on_step: OnStep) -> Weights:
    torch.manual_seed(0)
    usual, rates = _RECIPES[part]
    material = recipe.Material.read(data, every_language=part == "multilingual")
    network = BertSum(Config(encoder=_named(encoder or usual), heads=HEADS, shows=material.shows))
    schedule = material.schedule(network, Random(0))
    if part == "multilingual":
        _standardise(network, schedule[:_STANDARDISING_WINDOWS])
    fit(network, schedule, rates, on_step)
    return network.weights([example.window for example in schedule])


def _named(encoder: str) -> str:
    """A folder is remembered in full, since the scorer is used from elsewhere."""
    return str(Path(encoder).resolve()) if Path(encoder).is_dir() else encoder


@torch.no_grad()
def _standardise(network: BertSum, typical: Sequence[Example]) -> None:
    """XLM-R's sentences all point nearly one way, and training on that makes them the same."""
    vectors = torch.cat([network.encode([example.window])[0] for example in typical])
    spread, mean = torch.std_mean(torch.layer_norm(vectors, vectors.shape[1:]), dim=0)
    network.get_parameter("project.0.weight").copy_(1 / spread)
    network.get_parameter("project.0.bias").copy_(-mean / spread)


def from_own_episodes(start: Weights, path: Path, on_step: OnStep) -> Weights:
    episodes = [episode for episode in corpus.labelled_episodes(path) if episode.sentences]
    if all(np.isnan(episode.labels).all() for episode in episodes):
        raise BadInputError(f"{path} has no list of labelled passages to learn from.")
    return tune(start, episodes, on_step)


def tune(
    start: Weights, episodes: Sequence[LabelledEpisode], on_step: OnStep, passes: int = _OWN_PASSES
) -> Weights:
    """The encoder stays as it is, which is what makes this quick on a CPU."""
    torch.manual_seed(0)
    random, network = Random(0), BertSum.from_weights(start)
    ads = random.choices(recipe.written_ads(), k=_REHEARSED_ADS * len(episodes))
    given = [*examples(network, [*episodes, *ads], random)]
    fit_top(network, given, passes, _OWN_RATES, on_step)
    shows = {*start.config.shows, *(episode.show for episode in episodes if episode.show)}
    config = start.config.model_copy(update={"shows": tuple(sorted(shows))})
    return Weights(config, network.tensors(), start.peaks)
