"""Fits the ranker of chapter titles, and its lexicon, on model-written titles and verdicts."""

import math
import zlib
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPRegressor

from coldopen.columns import Numbers
from coldopen.structure.chapters.candidates import Candidate
from coldopen.structure.chapters.ranker import RANKER_FILE
from coldopen.structure.chapters.tagging import stem, tokens
from coldopen.structure.chapters.title_features import shortlists
from coldopen.text.english import EMPTY_WORDS, LEXICON_FILE
from coldopen_models.datasets.corpus import OWN_TRAIN, Record, records

_PENN_TAGS = {"NN": "N", "JJ": "J", "VBG": "G", "VBN": "D", "VBD": "V", "VB": "V", "CD": "C"}
_MIN_CHAPTERS = 3
# A rarer word's appeal would give away the very titles that the ranker is to learn.
_APPEAL_CHAPTERS = 40
_RECALL = 0.7  # Its weight. A phrase that is right but short is too vague for a title.
_SINGLE_WORD = 0.3  # One right word matches a title well, but is seldom one.
_VERBATIM = 1.25  # Words that a title has in the same order are a well-formed phrase.
_WIDTH, _PASSES, _MEMBERS = 24, 4, 3
_SHRINKAGE = 50
_LIKENESS_SPREAD = 0.3  # Less than its own, so that it is shrunk less than the other features.


class Titled(NamedTuple):
    """A chapter."""

    sentences: list[str]
    title: str
    verdicts: dict[str, bool]  # Whether a phrase is a usable title, by its `checksum`.


def checksum(phrase: str) -> str:
    """Verdicts name a phrase by this, since the speech is each show's own."""
    return f"{zlib.crc32(phrase.lower().encode()):08x}"


def titled_episodes(episodes: Sequence[Record]) -> list[list[Titled]]:
    """Without promos and greetings, as the product reads them."""
    judged = {
        (one["id"], one["chapter"]): {key: key in one["yes"] for key in one["yes"] + one["no"]}
        for one in records(OWN_TRAIN / "titles.jsonl")
    }

    def chapters(record: Record) -> Iterator[Titled]:
        spans = record["promos"] + record["housekeeping"]
        asides = {row for span in spans for row in range(span["start"], span["end"])}
        sentences, marked = record["sentences"], record["chapters"]
        edges = pairwise([*(chapter["start"] for chapter in marked), len(sentences)])
        for number, (rows, chapter) in enumerate(zip(edges, marked, strict=True)):
            said = [sentences[row] for row in range(*rows) if row not in asides]
            yield Titled(said, chapter["title"], judged.get((record["id"], number), {}))

    return [[*chapters(record)] for record in episodes]


def fit(episodes: Sequence[Sequence[Titled]], folder: Path) -> None:
    write_lexicon(episodes, folder)
    blocks, targets, verdicts = [], [], []
    for episode in episodes:
        lists = shortlists([chapter.sentences for chapter in episode], folder)
        for (found, rows), chapter in zip(lists, episode, strict=True):
            if found:
                worth = np.array([likeness(one, chapter.title) for one in found])
                blocks.append(rows.astype(np.float32))
                targets.append(worth - worth.mean())
                verdicts += [chapter.verdicts.get(checksum(one.bare), np.nan) for one in found]
    features, usable = np.vstack(blocks), np.array(verdicts)
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(0.3)
    standard, judged = (features - mean) / spread, ~np.isnan(usable)
    hidden, bias, output = _fit_likeness(standard, np.concatenate(targets))
    alike = (standard[judged] @ hidden + bias).clip(0) @ output
    regression = LogisticRegression(C=1 / _SHRINKAGE)
    regression.fit(np.column_stack([standard[judged], alike / _LIKENESS_SPREAD]), usable[judged])
    hidden /= spread[:, None]
    np.savez(
        folder / RANKER_FILE,
        hidden=hidden,
        bias=bias - mean @ hidden,
        output=output,
        usable=regression.coef_[0] / np.r_[spread, _LIKENESS_SPREAD],
    )


def likeness(phrase: Candidate, title: str) -> float:
    """An F-score of their content words."""
    words = [word.lower() for word in tokens(title)]
    wanted = {stem(word) for word in words if word not in EMPTY_WORDS and word[0].isalnum()}
    shared = len(wanted.intersection(phrase.stems))
    score = shared / (_RECALL * len(wanted) + (1 - _RECALL) * len(phrase.stems))
    if len(phrase.stems) == 1:
        return _SINGLE_WORD * score
    return score * (_VERBATIM if phrase.bare.lower() in title.lower() else 1)


def _fit_likeness(features: Numbers, targets: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """Several small networks, side by side in one: hidden weights, biases and output weights."""
    wanted, members = (targets / targets.std()).astype(np.float32), []
    for seed in range(_MEMBERS):
        size = min(512, len(wanted))
        member = MLPRegressor(
            hidden_layer_sizes=_WIDTH, alpha=0.3, batch_size=size, learning_rate_init=2e-3
        ).set_params(random_state=seed)
        for _ in range(_PASSES):
            member.partial_fit(features, wanted)
        members.append(member)
    return (
        np.hstack([member.coefs_[0] for member in members]),
        np.hstack([member.intercepts_[0] for member in members]),
        np.hstack([member.coefs_[1][:, 0] for member in members]),
    )


def write_lexicon(episodes: Sequence[Sequence[Titled]], folder: Path) -> None:
    """The parts of speech are from Brill's lexicon, which TextBlob carries."""
    from textblob.en import lexicon

    said: Counter[str] = Counter()
    chosen: Counter[str] = Counter()
    chapters = [chapter for episode in episodes for chapter in episode]
    for sentences, title, _ in chapters:
        words = set(tokens(" ".join(sentences).lower())) - EMPTY_WORDS
        wanted = {*map(stem, tokens(title))}
        said.update(words)
        chosen.update(word for word in words if stem(word) in wanted)
    usual = chosen.total() / said.total()
    lines = ["word\ttag\trarity\tappeal\n"]
    for word, count in sorted(said.items()):
        if count >= _MIN_CHAPTERS and word[0].isalpha():
            penn = lexicon.get(word, "NNP")
            tag = (
                ""
                if penn.startswith("NNP")
                else _PENN_TAGS.get(penn) or _PENN_TAGS.get(penn[:2], "R")
            )
            appeal = math.log((chosen[word] + 1) / (usual * count + 1)) * (
                count >= _APPEAL_CHAPTERS
            )
            lines.append(
                f"{word}\t{tag}\t{math.log(len(chapters) / count):.1f}\t{appeal + 0:.1f}\n"
            )
    (folder / LEXICON_FILE).write_text("".join(lines), "utf-8")
