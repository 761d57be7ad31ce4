"""Trains a critic, onward from a scorer, on verdicts about stretches, lines and whole trailers."""

from collections.abc import Iterator, Sequence
from random import Random

import numpy as np
import torch

from coldopen.selection.critic import RATINGS
from coldopen_models.bertsum.inputs import HEADS as SCORER_HEADS
from coldopen_models.bertsum.inputs import Floats, TokenizedEpisode
from coldopen_models.bertsum.weights import Weights
from coldopen_models.critic import HEADS, passage_text, trailer_text
from coldopen_models.datasets import verdicts
from coldopen_models.datasets.corpus import Record, from_ranges, title_of
from coldopen_models.training.fitting import Example, OnStep, Rates, fit
from coldopen_models.training.network import BertSum

PASSES = 3
RATES = Rates(adapters=4e-4, top=4e-4, batch_tokens=8192)
_UNTITLED_SHARE = 0.3  # An upload need not have a title.
_OPENINGS = 3  # Of each stretch in each pass: a start, read with nothing before it.
_OPENING_WORDS = 30
_FIRST_SENTENCE_WEIGHT = 2.0
_TRAILER_WEIGHT = 4.0  # Shared among its sentences.
_PULL_WEIGHT = 4.0  # Its labels differ little, and it matters most.
_LINE_WEIGHT = 4.0  # Of a line's appeal, shared among its sentences.
_LINES_A_TEXT = 7  # So that they fit one window with the lead.
_ADS, _AD_SENTENCES = 2, 8  # Of each episode in each pass.
# The scorer's head that each of the critic's starts as.
_NEAREST = dict(
    zip(RATINGS, ("independent", "conclusive", "hook", "overview", "promo"), strict=True)
)


def train(
    scorer: Weights, known: dict[str, Record], on_step: OnStep, passes: int = PASSES
) -> Weights:
    torch.manual_seed(0)
    network, random = BertSum.from_weights(_as_critic(scorer)), Random(0)
    stretches, trailers = verdicts.stretches(known), verdicts.trailers(known)
    shortlists = verdicts.shortlists(known)
    schedule: list[Example] = []
    for _ in range(passes):
        one_pass = [
            *(one for stretch in stretches for one in _of_stretch(network, stretch, random)),
            *(one for episode in known.values() for one in _of_ads(network, episode, random)),
            *(one for lines in shortlists for one in _of_shortlist(network, lines, random)),
            *(_of_trailer(network, trailer, random) for trailer in trailers),
        ]
        schedule += random.sample(one_pass, len(one_pass))
    fit(network, schedule, RATES, on_step)
    return network.weights([example.window for example in schedule])


def _as_critic(scorer: Weights) -> Weights:
    rows = [SCORER_HEADS.index(_NEAREST.get(head, "hook")) for head in HEADS]
    weight = scorer.tensors["heads.weight"][rows]
    weight[len(RATINGS) :] = 0
    heads = {"heads.weight": weight, "heads.bias": np.zeros(len(HEADS), np.float32)}
    config = scorer.config.model_copy(update={"heads": HEADS})
    return Weights(config, scorer.tensors | heads, scorer.peaks)


def _title(title: str, random: Random) -> str:
    return "" if random.random() < _UNTITLED_SHARE else title


def _example(network: BertSum, text: Sequence[str], labels: Floats, weights: Floats) -> Example:
    tokenized = TokenizedEpisode(text, network.tokenizer)
    rows = next(tokenized.ranges())
    return Example(tokenized.window(rows), labels[: rows.stop], weights[: rows.stop])


def _passage(network: BertSum, title: str, sentences: Sequence[str], ratings: Floats) -> Example:
    labels = np.full((len(sentences) + 1, len(HEADS)), np.nan, np.float32)
    labels[1:, : len(RATINGS)] = ratings
    weights = np.ones_like(labels)
    weights[1, RATINGS.index("starts")] = _FIRST_SENTENCE_WEIGHT
    return _example(network, passage_text(title, sentences), labels, weights)


def _of_stretch(network: BertSum, stretch: verdicts.Stretch, random: Random) -> Iterator[Example]:
    title, sentences = title_of(stretch.episode), stretch.sentences
    yield _passage(network, _title(title, random), sentences, stretch.labels)
    said = np.cumsum([0, *(len(text.split()) for text in sentences)])
    starts = stretch.labels[:, RATINGS.index("starts")]
    # Good starts are few, and so are drawn more often; a scrap is never put forward as one.
    chances = (1 + starts) * np.diff(said).clip(1, 12)
    for first in set(random.choices(range(len(sentences)), chances.tolist(), k=_OPENINGS)):
        opening = sentences[first : np.searchsorted(said, said[first] + _OPENING_WORDS)]
        ratings = np.full((len(opening), len(RATINGS)), np.nan, np.float32)
        ratings[0, RATINGS.index("starts")] = starts[first]
        yield _passage(network, _title(title, random), opening, ratings)


def _of_ads(network: BertSum, episode: Record, random: Random) -> Iterator[Example]:
    """The stretches hold few ads, so parts of some are added, with and without their edges."""
    promos = episode.get("promos", [])
    for promo in random.sample(promos, min(len(promos), _ADS)):
        first = max(random.randrange(promo["start"], promo["end"]) - _AD_SENTENCES // 2, 0)
        near = from_ranges(episode).part(first, first + _AD_SENTENCES)
        ratings = np.full((len(near.sentences), len(RATINGS)), np.nan, np.float32)
        ratings[:, RATINGS.index("advertises")] = near["promo"]
        for name in ("appeal", "introduces"):
            ratings[near["promo"] == 1, RATINGS.index(name)] = 0
        yield _passage(network, _title(near.title, random), near.sentences, ratings)


def _of_shortlist(
    network: BertSum, shortlist: verdicts.Shortlist, random: Random
) -> Iterator[Example]:
    """Short clips teach what grips and what stands alone, in few tokens a verdict."""
    lines = random.sample(shortlist.lines, len(shortlist.lines))
    groups = -(-len(lines) // _LINES_A_TEXT)
    for group in (lines[at::groups] for at in range(groups)):
        title, clips = _title(shortlist.title, random), [shortlist.lead, *group]
        text = trailer_text(title, [clip.sentences for clip in clips], "Lines")
        labels = np.full((len(text), len(HEADS)), np.nan, np.float32)
        labels[1:, : len(RATINGS)] = np.vstack([clip.labels for clip in clips])
        sizes = np.array([len(clip.sentences) for clip in clips])
        weights = np.ones_like(labels)
        weights[1:, RATINGS.index("appeal")] = np.repeat(_LINE_WEIGHT / sizes, sizes)
        weights[1 : 1 + sizes[0]] /= groups  # The lead is in every group.
        yield _example(network, text, labels, weights)


def _of_trailer(network: BertSum, trailer: verdicts.JudgedTrailer, random: Random) -> Example:
    text = trailer_text(_title(trailer.title, random), trailer.clips)
    labels = np.full((len(text), len(HEADS)), np.nan, np.float32)
    labels[1:, len(RATINGS) :] = np.repeat(trailer.labels, [*map(len, trailer.clips)], axis=0)
    weights = np.full_like(labels, _TRAILER_WEIGHT / len(text))
    weights[:, HEADS.index("pull")] *= _PULL_WEIGHT
    return _example(network, text, labels, weights)
