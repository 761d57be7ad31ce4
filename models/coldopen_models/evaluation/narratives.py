"""Stories and the narrative arc, measured against labels and published numbers."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from coldopen.analysis import Sentence
from coldopen.structure.arc.curves import arc_of_text, curve_score, reference, standardised
from coldopen.structure.arc.dictionary import Dictionary, load_dictionary
from coldopen.structure.stories import is_story, narrativity, story_spans
from coldopen.transcript import Word
from coldopen_models.datasets import corpus, texts
from coldopen_models.datasets.bench import Bench
from coldopen_models.evaluation.statistics import f1_terms, interval, markdown, ratio


def stories(bench: Bench) -> str:
    by_sentence, by_span = [], []
    for record in bench.each(bench.sample(bench.unseen("check/passages"))):
        episode = corpus.from_ranges(record)
        scores = bench.analyser.score(episode.sentences, "en", episode.title)
        words = (tuple(Word(word, 0, 0) for word in text.split()) for text in episode.sentences)
        sentences, real = [*map(Sentence, words, scores)], episode["story"] > 0
        inside = np.zeros_like(real)
        for first, stop in story_spans(sentences):
            inside[first:stop] = True
        by_sentence.append(f1_terms(np.array([*map(is_story, sentences)]), real))
        by_span.append(f1_terms(inside, real))
    threshold, by_text = _whole_texts(bench)
    episodes = f"{len(by_span)} model-labelled episodes"
    rows = {
        ("Sentences", episodes): by_sentence,
        ("Sentences, by whether a story span holds them", episodes): by_span,
        (
            f"Whole texts, by a narrativity of {threshold:.2f} or more",
            f"{len(by_text)} StorySeeker texts",
        ): by_text,
    }
    table = ([*names, interval(terms, ratio, ".2f")] for names, terms in rows.items())
    return markdown("Finding stories.", ["Unit", "Data", "F1"], table)


def _whole_texts(bench: Bench) -> tuple[float, list[tuple[int, int]]]:
    """The best threshold on StorySeeker's `train` split, and its F1 terms on `val`."""
    records = bench.records("check/narr_storyseeker")

    def split(name: str) -> list[tuple[float, bool]]:
        chosen = bench.each(bench.sample([r for r in records if r["split"] == name]))
        return [
            (narrativity(bench.analysis(texts.from_spans(r, ())).sentences), bool(r["label"]))
            for r in chosen
        ]

    def terms(rows: list[tuple[float, bool]], least: float) -> list[tuple[int, int]]:
        return [(2 * (real and n >= least), real + (n >= least)) for n, real in rows]

    train = split("train")
    candidates = sorted({share for share, _ in train})
    threshold = max(candidates, key=lambda least: ratio(np.sum(terms(train, least), 0), 0))
    return threshold, terms(split("val"), threshold)


def arc(bench: Bench) -> str:
    dictionary = load_dictionary(None)
    vectors = bench.records("check/arc_ted_vectors")
    error = 0.0
    for record in vectors:
        scores = {part: curve_score(part, record["z"][part]) for part in dictionary.parts}
        scores["overall"] = sum(scores.values()) / len(scores)
        error = max(error, *(abs(scores[name] - record["score"][name]) for name in scores))

    clauses = defaultdict(list)
    for record in bench.records("train/narr_rtn"):
        clauses[record["doc"]].append(record["text"])
    sets = {
        "Model-labelled podcast stories, unseen shows": [
            " ".join(record["sentences"][story["start"] : story["end"]])
            for record in bench.records("check/passages")
            for story in record["stories"]
        ],
        "StorySeeker's stories": [
            r["text"] for r in bench.records("check/narr_storyseeker") if r["label"]
        ],
        # The tension list was chosen on the first, the third and so on.
        "RTN's spoken stories, the half held out": [*map(" ".join, clauses.values())][1::2],
        "Public-domain fiction": [r["text"] for r in bench.records("train/scenes_storylab")],
    }
    sets["All of these"] = [story for found in sets.values() for story in found]
    caption = (
        f"The arc formula is within {error:.4f} of the published scores of {len(vectors)} TED "
        "talks. Pearson's r between each open list's mean curve and its reference:"
    )
    names = [part.replace("_", " ").capitalize() for part in dictionary.parts]
    rows = ([name, *_fit(found, dictionary)] for name, found in sets.items())
    return markdown(caption, ["Stories", "Number", *names], rows)


def _fit(stories: Sequence[str], dictionary: Dictionary) -> list[str]:
    arcs = [found for text in stories if (found := arc_of_text(text, dictionary))]

    def cell(part: str) -> str:
        curves = [standardised(found.curves[part].rates) for found in arcs]
        return interval(curves, lambda sums, _: np.corrcoef(sums, reference(part))[0, 1], ".2f")

    return [str(len(arcs)), *map(cell, dictionary.parts)]
