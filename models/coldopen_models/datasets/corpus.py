"""Episodes with a label for each sentence, read from the training and evaluation files."""

import gzip
import json
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Any

import numpy as np

from coldopen.errors import BadInputError
from coldopen_models.bertsum.inputs import HEADS, Floats
from coldopen_models.sentences import sentence_offsets

OWN_TRAIN = Path(__file__).with_name("train")
OWN_CHECK = Path(__file__).with_name("check")
HOOK_TARGETS = {1: 0.6, 2: 0.8, 3: 1.0}
_RANGE_HEADS = {
    "hooks": "hook",
    "overview": "overview",
    "promos": "promo",
    "housekeeping": "housekeeping",
    "stories": "story",
}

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
    episode = LabelledEpisode.unlabelled(
        record.get("show", ""), title_of(record), record["sentences"]
    )
    for field, head in _RANGE_HEADS.items():
        if field not in record:
            continue
        episode[head][:] = 0
        for found in record[field]:
            first, stop = found["start"], found["end"]
            if not 0 <= first < stop <= len(episode.sentences):
                raise ValueError(f"{field} has the range {first} to {stop}")
            episode[head][first:stop] = HOOK_TARGETS[found.get("grade", 3)]
            if head in ("hook", "overview"):
                episode["opens"][first:stop] = episode["closes"][first:stop] = 0
                episode["opens"][first] = episode["closes"][stop - 1] = 1
    return episode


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


def with_ads(record: Record) -> LabelledEpisode:
    """A running `text` whose `spans` are advertisements."""
    sentences = locate([record["text"]])
    episode = LabelledEpisode.unlabelled(record.get("show", ""), "", [s.text for s in sentences])
    episode["promo"][:] = [
        any(span["start"] <= (s.start + s.end) / 2 < span["end"] for span in record["spans"])
        for s in sentences
    ]
    return episode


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
