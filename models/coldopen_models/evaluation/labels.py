"""Sentence scores, measured against labels."""

from collections.abc import Iterable

import numpy as np
from sklearn.metrics import average_precision_score

from coldopen.analysis import YES
from coldopen.columns import Columns, Flags, Numbers
from coldopen.text.languages import ENGLISH
from coldopen_models.datasets import corpus, texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import OWN_CHECK, LabelledEpisode, Record
from coldopen_models.evaluation.statistics import auc_terms, f1_terms, interval, markdown, ratio

Scored = list[tuple[LabelledEpisode, Columns]]

_MEASURES = ["Hook AUC", "Overview precision", "Promo F1"]


def promos(bench: Bench) -> str:
    plugs = {r["id"]: r["spans"] for r in corpus.records(OWN_CHECK / "unmarked_plugs.jsonl")}
    as_published, without_plugs, written = [], [], []
    for record in bench.each(bench.sample(bench.unseen("check/ads_addetection"))):
        text = texts.from_spans(record, record["spans"])
        sentences = bench.analysis(text).sentences
        found = np.array([s.scores.promo >= YES for s in sentences for _ in s.words])
        counted = text.marked | ~texts.from_spans(record, plugs.get(record["id"], ())).marked
        as_published.append((found, text.marked))
        without_plugs.append((found[counted], text.marked[counted]))
    for record in bench.each(bench.sample(bench.unseen("check/ads_mater"))):
        before = [record["prev"]] if record.get("prev") else []
        around = [*before, record["text"], *filter(None, [record.get("next")])]
        promo = bench.analyser.score(around, "en")[len(before)].promo
        written.append((np.array([promo >= YES]), np.array([bool(record["label"])])))
    sets = {
        "AdDetection, by word": as_published,
        "The same, without its unmarked plugs": without_plugs,
        "MATeR show notes, by sentence": written,
        "Many genres in English, by word": _own_promos(bench, english=True),
        "German and Spanish, by word": _own_promos(bench, english=False),
    }
    rows = (
        [
            name,
            interval([f1_terms(found, real) for found, real in pairs], ratio, ".2f"),
            interval([((found & real).sum(), found.sum()) for found, real in pairs], ratio, ".2f"),
            interval([((found & real).sum(), real.sum()) for found, real in pairs], ratio, ".2f"),
        ]
        for name, pairs in sets.items()
    )
    return markdown("Finding promos.", ["Data", "F1", "Precision", "Recall"], rows)


def _own_promos(bench: Bench, english: bool) -> list[tuple[Flags, Flags]]:
    """Found and real, in the episodes of which the project has model-labelled the promos."""
    labels = {record["id"]: record for record in corpus.records(OWN_CHECK / "promos.jsonl")}
    records = (r | labels[r["id"]] for r in _genres(bench, english) if r["id"] in labels)
    return [(own >= YES, real) for own, real in _by_word(_scored(bench, records), "promo")]


def _scored(bench: Bench, records: Iterable[Record]) -> Scored:
    labelled = bench.sample([record for record in records if "promos" in record])
    return [
        (corpus.from_ranges(r), Columns(bench.scored(r).sentences)) for r in bench.each(labelled)
    ]


def _by_word(scored: Scored, head: str) -> list[tuple[Numbers, Flags]]:
    """For each episode, the score and the label of each of its words."""
    return [
        (np.repeat(columns.score(head), words), np.repeat(episode[head] > 0, words))
        for episode, columns in scored
        for words in [columns.words.astype(int)]
    ]


def _f1(scored: Scored, head: str) -> str:
    terms = [f1_terms(scores >= YES, real) for scores, real in _by_word(scored, head)]
    return interval(terms, ratio, ".2f")


def _row(name: str, scored: Scored) -> list[str]:
    hooks = [auc_terms(own, real) for own, real in _by_word(scored, "hook")]
    overviews = ((own, real) for own, real in _by_word(scored, "overview") if real.any())
    precisions = [average_precision_score(real, own) for own, real in overviews]
    means = interval(hooks, ratio, ".2f"), interval(precisions, form=".2f")
    return [f"{name}, {len(scored)} episodes", *means, _f1(scored, "promo")]


def _genres(bench: Bench, english: bool) -> list[Record]:
    return [r for r in bench.unseen("check/genres") if (r["language"] == ENGLISH) == english]


def passages(bench: Bench) -> str:
    rows = [
        _row("Many genres", _scored(bench, _genres(bench, english=True))),
        _row("Technology", _scored(bench, bench.unseen("check/passages"))),
    ]
    return markdown("Model-labelled English episodes, by word.", ["Data", *_MEASURES], rows)


def languages(bench: Bench) -> str:
    rows = [_row("German and Spanish", _scored(bench, _genres(bench, english=False)))]
    return markdown(
        "Model-labelled episodes in other languages, by word.", ["Data", *_MEASURES], rows
    )
