"""What the shipped scorers learn from, and in what mix."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Self

from coldopen.text.languages import ENGLISH
from coldopen_models.datasets import corpus
from coldopen_models.datasets.corpus import OWN_TRAIN, LabelledEpisode, Record
from coldopen_models.training.augmentation import insert
from coldopen_models.training.fitting import Example, examples
from coldopen_models.training.network import BertSum

HELD_OUT = "devtools.fm"  # Its cold opens are the yardstick.
PASSES = 3
_INSERTIONS = 2  # Into each episode, in each pass.
_PRE_ROLL_SHARE = 0.2
_AD_SENTENCES = range(3, 40)
_SCENE_SENTENCES = 1500  # Of each work, so that one novel does not outweigh the stories.
_NEVER_OF_AN_AD = (
    "overview",
    "hook",
    "quote",
    "who",
    "show",
    "closer",
    "chosen",
    "opens",
    "closes",
)


@dataclass(frozen=True)
class Material:
    labelled: list[LabelledEpisode]
    insertions: list[LabelledEpisode]  # Ads, and talk that only sounds like one.
    plain: list[LabelledEpisode]  # Learned from as they are.

    @classmethod
    def read(cls, data: Path, every_language: bool) -> Self:
        def records(*names: str) -> list[Record]:
            files = (data / "train" / f"{name}.jsonl.gz" for name in names)
            return [record for file in files for record in corpus.records(file)]

        sources = {record["id"]: record for record in records("changelog", "hpr", "irl")}
        own = (r for r in corpus.records(OWN_TRAIN / "passages.jsonl") if r["id"] in sources)
        promos = {labels["id"]: labels for labels in corpus.records(OWN_TRAIN / "promos.jsonl")}
        genres = (record | promos.get(record["id"], {}) for record in records("genres"))
        found = [
            *(record for record in records("passages") if record["show"] != HELD_OUT),
            *(_with_sentences(labels, sources[labels["id"]]) for labels in own),
            *(record for record in genres if "promos" in record),
        ]
        found = [r for r in found if every_language or r.get("language", ENGLISH) == ENGLISH]
        by_id = {record["id"]: corpus.from_ranges(record) for record in found}
        _mark_edges(by_id)
        recorded = (
            by_id[record["id"]].part(ad["start"], ad["end"])
            for record in found
            for ad in record["promos"]
            if ad.get("kind") == "ad" and ad["end"] - ad["start"] in _AD_SENTENCES
        )
        once_each = {ad.sentences[1]: ad for ad in recorded}  # The same copy airs on many shows.
        insertions = [*once_each.values(), *written_ads()]
        for passage in insertions:
            for head in _NEVER_OF_AN_AD:
                passage[head][passage["promo"] == 1] = 0
        works = (_with_scenes(r).part(0, _SCENE_SENTENCES) for r in records("scenes_storylab"))
        return cls(
            [*by_id.values()], insertions, [*corpus.written(OWN_TRAIN / "openings.txt"), *works]
        )

    @property
    def shows(self) -> tuple[str, ...]:
        return tuple(sorted({episode.show for episode in self.labelled if episode.show}))

    def schedule(self, network: BertSum, random: Random) -> list[Example]:
        schedule = []
        for _ in range(PASSES):
            episodes = [*self.plain]
            for episode in self.labelled:
                for passage in random.sample(self.insertions, _INSERTIONS):
                    episode = insert(episode, passage, random, _PRE_ROLL_SHARE)
                episodes.append(episode)
            one_pass = list(examples(network, episodes, random))
            schedule += random.sample(one_pass, len(one_pass))
        return schedule


def _mark_edges(by_id: Mapping[str, LabelledEpisode]) -> None:
    for name in ("edges.jsonl", "dense_edges.jsonl"):
        for record in (r for r in corpus.records(OWN_TRAIN / name) if r["id"] in by_id):
            for first, stop, independent, conclusive in record["passages"]:
                by_id[record["id"]]["independent"][first] = independent
                by_id[record["id"]]["conclusive"][stop - 1] = conclusive


def written_ads() -> list[LabelledEpisode]:
    """Ads and plugs, among talk in the same voice and on the same subjects that is neither."""
    names = ("sponsor_reads.txt", "spots_and_plugs.txt", "long_reads.txt", "improvised_reads.txt")
    return [passage for name in names for passage in corpus.written(OWN_TRAIN / name)]


def _with_sentences(labels: Record, transcript: Record) -> Record:
    """The project's own labels point into a transcript by turn and character offset."""
    sentences = corpus.body(transcript)

    def as_range(found: Record) -> Record:
        start, end = tuple(found["start"]), tuple(found["end"])
        inside = [i for i, s in enumerate(sentences) if start <= (s.turn, s.start) < end]
        return found | {"start": inside[0], "end": inside[-1] + 1}

    ranges = {key: [*map(as_range, value)] for key, value in labels.items() if key != "id"}
    return transcript | ranges | {"sentences": [sentence.text for sentence in sentences]}


def _with_scenes(record: Record) -> LabelledEpisode:
    sentences = [record["text"][start:end] for start, end in record["sentences"]]
    episode = LabelledEpisode.unlabelled("", "", sentences)
    episode["promo"][:] = episode["boundary"][:] = 0
    episode["boundary"][record["boundary_sentences"][1:]] = 1
    return episode
