"""What `strip-promos` and "Promo" chapters take, measured against model-labelled promos."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from coldopen.analysis import Sentence
from coldopen.spans import Range, true_runs
from coldopen.structure.chapters.starts import chapter_starts, is_ad_chapter
from coldopen.structure.stories import ad_spans, is_promo
from coldopen.text.languages import ENGLISH
from coldopen_models.datasets import corpus
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record
from coldopen_models.evaluation.statistics import interval, markdown, ratio


def reported_episodes(bench: Bench) -> list[Record]:
    """Every second show's. Thresholds and weights were chosen on the others."""
    labelled = [
        r for r in bench.unseen("check/genres") if "promos" in r and r["language"] == ENGLISH
    ]
    shows = sorted({record["show"] for record in labelled})[1::2]
    return bench.sample([record for record in labelled if record["show"] in shows])


def _methods(sentences: Sequence[Sentence]) -> dict[str, list[Range]]:
    chapters = pairwise([*chapter_starts(sentences, ENGLISH), len(sentences)])
    return {
        "`ads` and `strip-promos`": ad_spans(sentences),
        "Promo chapters": [rows for rows in chapters if is_ad_chapter(sentences[slice(*rows)])],
        "Every score of 0.5 or more": true_runs(map(is_promo, sentences)),
    }


def table(bench: Bench) -> str:
    records = reported_episodes(bench)
    terms: dict[str, list[list[tuple[int, int]]]] = defaultdict(list)
    for record in bench.each(records):
        sentences, labels = bench.scored(record).sentences, corpus.from_ranges(record)
        words = np.array([len(sentence.words) for sentence in sentences])
        promo = labels["promo"] > 0
        talk = ~promo & (labels["housekeeping"] == 0)
        for name, spans in _methods(sentences).items():
            taken = np.zeros_like(words)
            for first, stop in spans:
                taken[first:stop] = words[first:stop]
            right, lost = taken @ promo, taken @ talk
            terms[name].append([(right, taken.sum()), (right, words @ promo), (lost, words @ talk)])
    rows = (
        [
            name,
            *(
                interval(column, ratio, form)
                for column, form in zip(zip(*own, strict=True), (".2f", ".2f", ".2%"), strict=True)
            ),
        ]
        for name, own in terms.items()
    )
    caption = f"Ads by word, on {len(records)} model-labelled episodes."
    return markdown(caption, ["Taken by", "Precision", "Recall", "Of the show's own talk"], rows)
