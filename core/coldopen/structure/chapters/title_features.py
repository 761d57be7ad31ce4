"""The numbers by which a chapter's phrases are ranked as its title."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from coldopen.columns import Numbers
from coldopen.structure.chapters.candidates import Candidate, Wording, candidates
from coldopen.structure.chapters.tagging import TAGS
from coldopen.text.english import UNLISTED, Lexicon, read_lexicon
from coldopen.text.word_vectors import word_vectors
from coldopen.weights import CHAPTERS_FOLDER

_SHORTLIST = 50
_ANNOUNCEMENT = re.compile(
    r"\b(?:(?:talk|talking|ask|ask you|tell (?:us|me)|what|how|hear|curious|story|more|bit) about"
    r"|(?:turn|move on|moving on|get|dive|switch|brings? (?:us|me)|comes) (?:in)?to|speaking of"
    r"|start with|called|known as|discuss|explain|(?:idea|concept|topic|subject|question) of)\b"
)
_ANNOUNCEMENT_WORDS = 7
_OPENINGS = np.array([25, 80, 250])  # In words. A chapter names its subject as it starts.
_PARTS = 6
_SHAPES = [*map(re.compile, [*"OLASVCJ", "LT", "OT", "NG$", "PN$", "^P+$", "[OL]T?P+$"])]
_MARKERS = ("what", "how", "why", "to", "in", "for", "with", "on", "we", "you")


def shortlists(
    chapters: Sequence[Sequence[str]], folder: Path
) -> Iterator[tuple[list[Candidate], Numbers]]:
    """For each chapter of an episode, its candidates and a row of features for each."""
    lexicon = read_lexicon(folder)
    every = [Wording(chapter, lexicon) for chapter in chapters]
    episode: Counter[str] = Counter()
    for wording in every:
        episode.update(wording.counts)
    for before, wording in zip([Wording([], lexicon), *every], every, strict=False):
        found = candidates(wording)
        if not found:
            yield [], np.zeros((0, 0))
            continue
        vectors = word_vectors([*wording.spellings.values()], CHAPTERS_FOLDER)
        words = _word_features(wording, before, episode, lexicon, vectors)
        rows = {key: row for row, key in enumerate(wording.counts)}
        keyness = dict(zip(rows, words[:, 0].tolist(), strict=True))
        found.sort(key=lambda one: -_promise(one, keyness))
        found = found[:_SHORTLIST]
        own = [rows[key] for one in found for key in one.stems]
        owned = words[own]
        sizes = np.array([len(one.stems) for one in found])
        edges = np.cumsum(sizes) - sizes
        pooled = [
            np.add.reduceat(np.hstack([owned, vectors[own]]), edges) / sizes[:, None],
            np.minimum.reduceat(owned, edges),
            np.maximum.reduceat(owned, edges),
            owned[edges + sizes - 1],
        ]
        yield found, np.hstack([*pooled, _phrase_features(found, wording)])


def _promise(one: Candidate, keyness: dict[str, float]) -> float:
    worth = sum(keyness[key] for key in one.stems) / len(one.stems) ** 0.6
    return float(worth * one.uses**0.3 * (1 + 100 / (one.place + 100)))


def _word_features(
    wording: Wording, before: Wording, episode: Counter[str], lexicon: Lexicon, vectors: Numbers
) -> Numbers:
    """The first column is a TF-IDF, as a share of the chapter's highest."""
    here, earlier, everywhere, place, parts, rarity, appeal = np.array(
        [
            (
                len(places),
                before.counts[key],
                episode[key],
                places[0],
                len({_PARTS * place // wording.length for place in places}),
                *lexicon.get(wording.spellings[key], UNLISTED)[1:],
            )
            for key, places in wording.places.items()
        ]
    ).T
    keyness = here**0.7 * (rarity + 0.5) * (here / everywhere) ** 0.3 * np.exp(appeal / 2)
    counts = np.log([here, earlier + 1, everywhere, parts, here / (wording.length + 100)]).T
    early = np.exp(-place[:, None] / _OPENINGS)
    # A word of the subject has kin among the chapter's other words, and a passing detail has none.
    kinship = (vectors @ vectors.T - np.eye(len(vectors))).clip(0) ** 3 @ keyness / keyness.sum()
    meaning = [np.log(kinship + 1e-3), vectors.any(axis=1)]
    return np.column_stack(
        [keyness / keyness.max(), counts, here / everywhere, rarity, appeal, early, *meaning]
    )


def _phrase_features(found: Sequence[Candidate], wording: Wording) -> Numbers:
    numbers, neighbours = [], []
    for one in found:
        words, tags = one.sentence.words, one.tags
        lead = " ".join(words[max(0, one.first - _ANNOUNCEMENT_WORDS) : one.first]).lower()
        said = [word.lower() for word in one.words]
        numbers.append(
            (
                one.place,
                np.log(one.uses),
                one.uses / min(wording.counts[key] for key in one.stems),
                one.definite_uses / one.uses,
                one.bound_uses / one.uses,
                len(tags),
                len(one.stems),
                len(one.stems) == 1,
                tags.count("P") / len(tags),
                said[-1].endswith("s"),
                words[-1] == "?",
                one.asks,
                bool(_ANNOUNCEMENT.search(lead)),
                *(bool(shape.search(tags)) for shape in _SHAPES),
                *(marker in said for marker in _MARKERS),
            )
        )
        padded = f".{one.sentence.tags}."
        edges = padded[one.first], tags[0], tags[-1], padded[one.stop + 1]
        neighbours.append([*map(TAGS.index, edges)])
    plain = np.array(numbers, np.float64)
    early = np.exp(-plain[:, :1] / _OPENINGS)
    return np.hstack([early, plain[:, 1:], np.eye(len(TAGS))[neighbours].reshape(len(found), -1)])
