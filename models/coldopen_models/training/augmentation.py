"""Advertisements and standing wording moved between episodes, so that place gives nothing away."""

from collections.abc import Sequence
from random import Random

from coldopen.spans import true_runs
from coldopen_models.datasets.corpus import LabelledEpisode


def _recurring(episode: LabelledEpisode) -> list[tuple[int, int]]:
    standing = (episode["promo"] == 1) | (episode["housekeeping"] == 1)
    return true_runs(standing & (episode["overview"] != 1))


def swap_recurring(episodes: Sequence[LabelledEpisode], random: Random) -> list[LabelledEpisode]:
    """PodSumm's augmentation: each recurring segment gives way to one from another episode."""
    pool = [episode.part(*run) for episode in episodes for run in _recurring(episode)]
    swapped = []
    for episode in episodes:
        for first, stop in reversed(_recurring(episode)):
            episode = episode.spliced(first, stop, random.choice(pool))
        swapped.append(episode)
    return swapped


def insert(
    episode: LabelledEpisode, passage: LabelledEpisode, random: Random, at_start: float
) -> LabelledEpisode:
    """Put the passage first, with that probability, or else anywhere."""
    place = 0 if random.random() < at_start else random.randrange(len(episode.sentences))
    return episode.spliced(place, place, passage)
