"""Episodes with a label for each sentence, read from the training and evaluation files."""

import gzip
import json
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from coldopen.errors import BadInputError
from coldopen_models.bertsum.inputs import HEADS, Floats

OWN_TRAIN = Path(__file__).with_name("train")
OWN_CHECK = Path(__file__).with_name("check")
HOOK_TARGETS = {1: 0.6, 2: 0.8, 3: 1.0}
_RANGE_HEADS = {
    "hooks": "hook",
    "overview": "overview",
    "promos": "promo",
    "housekeeping": "housekeeping",
    "stories": "story",
    "quotes": "quote",
    "unsafe": "unsafe",
    "trailer": "chosen",
}
_CLIP_FIELDS = ("hooks", "quotes", "overview", "trailer")
_KIND_HEADS = {"who": ("who", "guest", "subject"), "show": ("show", "host"), "closer": ("closer",)}

Record = dict[str, Any]


@dataclass(frozen=True)
class LabelledEpisode:
    show: str
    title: str
    sentences: Sequence[str]
    labels: Floats  # (sentences, HEADS); NaN where nothing is known.

    @classmethod
    def unlabelled(cls, show: str, title: str, sentences: Sequence[str]) -> "LabelledEpisode":
        labels = np.full((len(sentences), len(HEADS)), np.nan, np.float32)
        return cls(show, title, sentences, labels)

    def __getitem__(self, head: str) -> Floats:
        """One head's labels, as a view that can be written to."""
        return self.labels[:, HEADS.index(head)]

    def part(self, first: int, stop: int) -> "LabelledEpisode":
        return replace(self, sentences=self.sentences[first:stop], labels=self.labels[first:stop])

    def opening(self, words: int) -> "LabelledEpisode":
        said = list(accumulate(len(text.split()) for text in self.sentences))
        return self.part(0, bisect_right(said, words))

    def spliced(self, first: int, stop: int, other: "LabelledEpisode") -> "LabelledEpisode":
        return replace(
            self,
            sentences=[*self.sentences[:first], *other.sentences, *self.sentences[stop:]],
            labels=np.vstack([self.labels[:first], other.labels, self.labels[stop:]]),
        )


def records(path: Path) -> Iterator[Record]:
    try:
        with (gzip.open if path.suffix == ".gz" else open)(
            path, "rt", encoding="utf-8-sig"
        ) as file:
            yield from (json.loads(line) for line in file if line.strip())
    except (OSError, ValueError) as error:
        raise BadInputError(f"{path} cannot be read as JSON lines: {error}.") from error


def title_of(record: Record) -> str:
    # The Changelog's titles are not under its transcripts' licence, so they are never input.
    return "" if record.get("source") == "changelog" else record.get("title") or ""


def from_ranges(record: Record) -> LabelledEpisode:
    """Read `sentences` with lists of half-open ranges. A missing list teaches nothing."""
    sentences = [one if isinstance(one, str) else one["text"] for one in record["sentences"]]
    episode = LabelledEpisode.unlabelled(record.get("show", ""), title_of(record), sentences)

    def mark(head: str, ranges: Iterable[Record]) -> None:
        episode[head][:] = 0
        for found in ranges:
            first, stop = found["start"], found["end"]
            if not 0 <= first < stop <= len(sentences):
                raise ValueError(f"{head} has the range {first} to {stop}")
            episode[head][first:stop] = HOOK_TARGETS[found.get("grade", 3)]

    for field, head in _RANGE_HEADS.items():
        if field in record:
            mark(head, record[field])
    if "hooks" in record:
        clips = [clip for field in _CLIP_FIELDS for clip in record.get(field, ())]
        mark("opens", (_one(clip["start"]) for clip in clips))
        mark("closes", (_one(clip["end"] - 1) for clip in clips))
    if "trailer" in record:
        kinds = [
            (one.get("role") or one["kind"], one) for one in record["trailer"] + record["names"]
        ]
        for head, own in _KIND_HEADS.items():
            mark(head, (one for kind, one in kinds if kind in own))
        mark("boundary", (_one(chapter["start"]) for chapter in record["chapters"][1:]))
    return episode


def _one(row: int) -> Record:
    return {"start": row, "end": row + 1}


def labelled_episodes(path: Path) -> list[LabelledEpisode]:
    episodes = []
    for number, record in enumerate(records(path), 1):
        try:
            episodes.append(from_ranges(record))
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise BadInputError(f"Episode {number} of {path} is malformed: {error!r}.") from error
    return episodes


@dataclass(frozen=True)
class Located:
    """A sentence of a transcript in turns."""

    turn: int
    start: int
    end: int
    text: str


def locate(turns: Sequence[str]) -> list[Located]:
    from coldopen_models.sentences import sentence_offsets

    return [
        Located(turn, start, end, text[start:end].strip())
        for turn, text in enumerate(turns)
        for start, end in pairwise([*sentence_offsets(text, "en"), len(text)])
        if text[start:end].strip()
    ]


def body(record: Record) -> list[Located]:
    """A transcript's sentences, without the teaser that its creator put before them."""
    teaser = set(record.get("cold_open_turns") or ())
    turns = ["" if index in teaser else turn["text"] for index, turn in enumerate(record["turns"])]
    return locate(turns)


def written(path: Path) -> list[LabelledEpisode]:
    """Passages of tagged lines: Promo, Housekeeping, Overview, Teaser-worthy or other Content."""
    passages = []
    for block in path.read_text("utf-8").strip().split("\n\n"):
        tags, sentences = zip(*(line.split(" ", 1) for line in block.splitlines()), strict=True)
        passage, tag = LabelledEpisode.unlabelled("", "", sentences), np.array(tags)
        for head, letter in (("promo", "P"), ("housekeeping", "H"), ("overview", "O")):
            passage[head][:] = tag == letter
        passage["hook"][(tag == "P") | (tag == "H")] = 0
        if "T" in tags:
            passage["hook"][:] = tag == "T"
        passages.append(passage)
    return passages
