"""Table I of the PodSumm paper, on the `overview` labels: five folds by show, on openings."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from random import Random

import numpy as np
import torch

from coldopen.columns import Indices, Numbers
from coldopen.text.terms import terms
from coldopen_models.bertsum.inputs import HEADS, TokenizedEpisode
from coldopen_models.bertsum.scorer import sentence_logits
from coldopen_models.bertsum.weights import Config
from coldopen_models.datasets import corpus
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import LabelledEpisode
from coldopen_models.evaluation.statistics import interval, markdown, ratio
from coldopen_models.rouge import rouge_l, rouge_n
from coldopen_models.training.augmentation import swap_recurring
from coldopen_models.training.fitting import Rates, examples, fit
from coldopen_models.training.network import BertSum

# Ten models are trained, so on a small encoder.
SMALL = Config(encoder="sentence-transformers/all-MiniLM-L6-v2", heads=HEADS)
SMALL_RATES = Rates(batch_tokens=2048)
OPENING_WORDS = 600
_FOLDS = 5
_PASSES = 3
_SIZES = (5, 9, 12, 15)


def table_1(bench: Bench) -> str:
    episodes = [*map(corpus.from_ranges, bench.records("train/passages", "check/passages"))]
    # As in the paper, whose summaries all lay within the first 512 tokens.
    openings = bench.sample(
        [
            opening
            for episode in episodes
            if 0
            < (opening := episode.opening(OPENING_WORDS))["overview"].sum()
            == episode["overview"].sum()
        ]
    )
    results = defaultdict(list)
    for fold in bench.each(_folds(openings)):
        train = [episode for episode in openings if episode.show not in fold]
        pretrained = BertSum(SMALL)
        tuned = {"Fine-tuned": _tuned(train, False), "With augmentation": _tuned(train, True)}
        for episode in (episode for episode in openings if episode.show in fold):
            scores = {
                "LEAD": -np.arange(len(episode.sentences), dtype=np.float64),
                "Pretrained centrality": _centrality(pretrained, episode.sentences),
            }
            for name, scorer in tuned.items():
                scores[name] = sentence_logits(scorer, episode.sentences)[
                    :, HEADS.index("overview")
                ].astype(np.float64)
            for name, score in scores.items():
                for size in _SIZES:
                    results[name, size].append(_rouge(episode, np.argsort(-score)[:size]))
    lead = np.array(results["LEAD", 15])[:, 2]
    rows = (
        [
            name,
            str(size),
            *(interval(column, form=".2f") for column in np.array(values).T),
            interval(np.c_[np.array(values)[:, 2], lead], ratio, ".2f"),
        ]
        for (name, size), values in results.items()
    )
    header = ["Method", "k", "ROUGE-1", "ROUGE-2", "ROUGE-L", "ROUGE-L over LEAD-15's"]
    caption = (
        f"The first {OPENING_WORDS} words of the {len(openings)} episodes, of {len(episodes)}, "
        "whose overview lies within them."
    )
    return markdown(caption, header, rows)


def _folds(episodes: Sequence[LabelledEpisode]) -> list[Counter[str]]:
    """Whole shows, the largest first, each to the fold with the fewest episodes so far."""
    folds: list[Counter[str]] = [Counter() for _ in range(_FOLDS)]
    for show, count in Counter(episode.show for episode in episodes).most_common():
        min(folds, key=Counter.total)[show] = count
    return [fold for fold in folds if fold]


def _tuned(episodes: Sequence[LabelledEpisode], augment: bool) -> BertSum:
    torch.manual_seed(0)
    network, random, mix = BertSum(SMALL), Random(0), []
    for number in range(_PASSES):
        seen = swap_recurring(episodes, random) if augment and number < _PASSES - 1 else episodes
        one_pass = list(examples(network, seen, random))
        mix += random.sample(one_pass, len(one_pass))
    fit(network, mix, SMALL_RATES, lambda _: None)
    return network


@torch.no_grad()
def _centrality(network: BertSum, sentences: Sequence[str]) -> Numbers:
    text = TokenizedEpisode(sentences, network.tokenizer)
    alone = [text.window(range(row, row + 1)) for row in range(len(sentences))]
    vectors = torch.nn.functional.normalize(network.encode(alone)[:, 0]).cpu()
    return (vectors @ vectors.mean(0)).double().numpy()


def _rouge(episode: LabelledEpisode, rows: Indices) -> tuple[float, float, float]:
    summary, reference = (
        terms(" ".join(episode.sentences[row] for row in sorted(chosen.tolist())))
        for chosen in (rows, np.flatnonzero(episode["overview"]))
    )
    return (
        rouge_n(summary, reference, 1),
        rouge_n(summary, reference, 2),
        rouge_l(summary, reference),
    )
