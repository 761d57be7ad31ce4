"""Sentence scores, measured against labels."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis import YES, Scores
from coldopen.columns import Numbers
from coldopen_models.datasets import corpus, texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import OWN_CHECK, LabelledEpisode
from coldopen_models.evaluation.statistics import auc_terms, f1_terms, interval, markdown, ratio

Scored = list[tuple[LabelledEpisode, Sequence[Scores]]]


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
        promo = bench.analyser.scorer("en").score(around, "en")[len(before)].promo
        written.append((np.array([promo >= YES]), np.array([bool(record["label"])])))
    sets = {
        "AdDetection, by word": as_published,
        "The same, without its unmarked plugs": without_plugs,
        "MATeR show notes, by sentence": written,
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


def _score(bench: Bench, episodes: list[LabelledEpisode], scorer: str, language: str) -> Scored:
    score = bench.analyser.scorer(scorer).score
    return [(e, score(e.sentences, language, e.title)) for e in bench.each(episodes)]


def _column(scores: Sequence[Scores], name: str) -> Numbers:
    return np.array([getattr(score, name) for score in scores])


def _auc(scored: Scored, head: str, by: str) -> str:
    terms = [auc_terms(_column(scores, by), episode[head] > 0) for episode, scores in scored]
    return interval(terms, ratio, ".2f")


def _f1(scored: Scored, head: str) -> str:
    terms = [f1_terms(_column(scores, head) >= YES, e[head] > 0) for e, scores in scored]
    return interval(terms, ratio, ".2f")


def passages(bench: Bench) -> str:
    episodes = [*map(corpus.from_ranges, bench.sample(bench.unseen("check/passages")))]
    rows = []
    for name, language in (("English", "en"), ("Multilingual", "xx")):
        scored = _score(bench, episodes, language, "en")
        aucs = [_auc(scored, head, head) for head in ("hook", "overview")]
        rows.append([name, *aucs, _f1(scored, "promo"), _f1(scored, "story")])
    caption = f"Sentences of {len(episodes)} model-labelled English episodes."
    return markdown(caption, ["Scorer", "Hook AUC", "Overview AUC", "Promo F1", "Story F1"], rows)


def languages(bench: Bench) -> str:
    episodes = {path.stem: bench.sample(corpus.written(path)) for path in OWN_CHECK.glob("*.txt")}

    def scored(scorer: str) -> dict[str, Scored]:
        return {code: _score(bench, episodes[code], scorer, code) for code in sorted(episodes)}

    def row(name: str, pairs: Scored) -> list[str]:
        aucs = [_auc(pairs, head, head) for head in ("hook", "overview")]
        return [name, *aucs, _f1(pairs, "promo")]

    ours = scored("xx")
    every = [pair for pairs in ours.values() for pair in pairs]
    rows = [
        *(row(f"Multilingual scorer, `{code}`", pairs) for code, pairs in ours.items()),
        row("Multilingual scorer, all", every),
        row("English scorer, all", [pair for pairs in scored("en").values() for pair in pairs]),
        ["Word centrality, all", *(_auc(every, h, "centrality") for h in ("hook", "overview")), ""],
    ]
    caption = f"{len(every)} short model-written, model-labelled episodes."
    return markdown(caption, ["Method", "Hook AUC", "Overview AUC", "Promo F1"], rows)
