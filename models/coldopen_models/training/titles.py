"""Fits the ranker of chapter titles, and its lexicon, on model-written titles."""

import math
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path

import numpy as np
from sklearn.neural_network import MLPRegressor

from coldopen.columns import Numbers
from coldopen.structure.chapters.candidates import Candidate, shortlists
from coldopen.structure.chapters.ranker import RANKER_FILE
from coldopen.structure.chapters.tagging import LEXICON_FILE, read_lexicon, stem, tokens
from coldopen.text.english import EMPTY_WORDS
from coldopen_models.datasets.corpus import Record

Titled = list[tuple[list[str], str]]  # An episode's chapters: sentences and title.

_PENN_TAGS = {"NN": "N", "JJ": "J", "VBG": "G", "VBN": "D", "VBD": "V", "VB": "V", "CD": "C"}
_MIN_CHAPTERS = 3
# A rarer word's appeal would give away the very titles that the ranker is to learn.
_APPEAL_CHAPTERS = 40
_RECALL = 0.7  # Its weight. A phrase that is right but short is too vague for a title.
_SINGLE_WORD = 0.3  # One right word matches a title well, but is seldom one.
_VERBATIM = 1.25  # Words that a title has in the same order are a well-formed phrase.
_WIDTH, _PASSES, _MEMBERS = 24, 4, 3


def titled_chapters(record: Record) -> Titled:
    """Without promos and greetings, as the product reads them."""
    spans = record["promos"] + record["housekeeping"]
    asides = {row for span in spans for row in range(span["start"], span["end"])}
    sentences, chapters = record["sentences"], record["chapters"]
    edges = pairwise([*(chapter["start"] for chapter in chapters), len(sentences)])
    return [
        ([sentences[row] for row in range(*rows) if row not in asides], chapter["title"])
        for rows, chapter in zip(edges, chapters, strict=True)
    ]


def fit(episodes: Sequence[Titled], folder: Path) -> None:
    write_lexicon(episodes, folder)
    features, targets = [], []
    for episode in episodes:
        lists = shortlists([sentences for sentences, _ in episode], read_lexicon(folder))
        for (found, rows), (_, title) in zip(lists, episode, strict=True):
            if found:
                worth = np.array([likeness(one, title) for one in found])
                features.append(rows.astype(np.float32))
                targets.append(worth - worth.mean())
    fit_ranker(np.vstack(features), np.concatenate(targets), folder)


def likeness(phrase: Candidate, title: str) -> float:
    """An F-score of their content words."""
    words = [word.lower() for word in tokens(title)]
    wanted = {stem(word) for word in words if word not in EMPTY_WORDS and word[0].isalnum()}
    shared = len(wanted.intersection(phrase.stems))
    score = shared / (_RECALL * len(wanted) + (1 - _RECALL) * len(phrase.stems))
    if len(phrase.stems) == 1:
        return _SINGLE_WORD * score
    return score * (_VERBATIM if phrase.text.lower() in title.lower() else 1)


def fit_ranker(features: Numbers, targets: Numbers, folder: Path) -> None:
    """Several small networks, side by side in one."""
    mean, spread = features.mean(axis=0), features.std(axis=0).clip(0.3)
    standard, wanted = (features - mean) / spread, (targets / targets.std()).astype(np.float32)
    members = []
    for seed in range(_MEMBERS):
        size = min(512, len(wanted))
        member = MLPRegressor(
            hidden_layer_sizes=_WIDTH, alpha=0.3, batch_size=size, learning_rate_init=2e-3
        ).set_params(random_state=seed)
        for _ in range(_PASSES):
            member.partial_fit(standard, wanted)
        members.append(member)
    hidden = np.hstack([member.coefs_[0] for member in members]) / spread[:, None]
    bias = np.hstack([member.intercepts_[0] for member in members]) - mean @ hidden
    output = np.hstack([member.coefs_[1][:, 0] for member in members])
    np.savez(folder / RANKER_FILE, hidden=hidden, bias=bias, output=output)


def write_lexicon(episodes: Sequence[Titled], folder: Path) -> None:
    """The parts of speech are from Brill's lexicon, which TextBlob carries."""
    from textblob.en import lexicon

    said: Counter[str] = Counter()
    chosen: Counter[str] = Counter()
    chapters = [chapter for episode in episodes for chapter in episode]
    for sentences, title in chapters:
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
