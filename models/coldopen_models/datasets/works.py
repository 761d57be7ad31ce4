"""Narrative texts with their scenes marked, cut into sentences as the product cuts them."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Self

import numpy as np

from coldopen.columns import Flags
from coldopen.errors import BadInputError
from coldopen.structure.scenes import brat
from coldopen.structure.scenes.segments import Segment
from coldopen.text import languages
from coldopen_models.datasets.corpus import LabelledEpisode, Record
from coldopen_models.datasets.texts import Text
from coldopen_models.sentences import split

OPENING_WORDS = 30_000


@dataclass(frozen=True)
class Work:
    text: Text
    sentences: Sequence[str]
    offsets: brat.Offsets
    segments: Sequence[Segment] = ()

    @classmethod
    def unmarked(cls, name: str, source: str) -> Self:
        words = list(re.finditer(r"[^\s\ufeff]+", source))
        text = Text(name, "", "", [word[0] for word in words], np.zeros(len(words), np.bool_))
        lengths = map(len, split(text.transcript().words, languages.ENGLISH))
        rows = list(pairwise(accumulate(lengths, initial=0)))
        return cls(
            text,
            [" ".join(text.words[first:stop]) for first, stop in rows],
            [(words[first].start(), words[stop - 1].end()) for first, stop in rows],
        )

    def cut_at(self, offsets: Iterable[int]) -> Self:
        """With a new scene at the sentence boundary nearest to each character offset."""
        middles = [(start + end) / 2 for start, end in self.offsets]
        rows = (bisect_left(middles, offset) for offset in offsets)
        return replace(self, segments=partition(rows, len(middles)))

    def opening(self) -> Self:
        """One novel would otherwise outweigh eight stories, and take minutes to learn from."""
        said = list(accumulate((len(text.split()) for text in self.sentences), initial=0))
        stop = bisect_right(said, OPENING_WORDS) - 1
        return replace(
            self,
            text=self.text.part(0, said[stop]),
            sentences=self.sentences[:stop],
            offsets=self.offsets[:stop],
            segments=[replace(s, stop=min(s.stop, stop)) for s in self.segments if s.first < stop],
        )

    def episode(self) -> LabelledEpisode:
        episode = LabelledEpisode.unlabelled("", "", self.sentences)
        episode["boundary"][:] = boundaries(self.segments)
        return episode


def partition(starts: Iterable[int], count: int) -> list[Segment]:
    return [Segment("scene", *rows) for rows in pairwise(sorted({0, *starts, count}))]


def boundaries(segments: Sequence[Segment]) -> Flags:
    """By sentence: a scene or a non-scene passage starts here, and the text does not."""
    flags = np.zeros(segments[-1].stop, np.bool_)
    flags[[found.first for found in segments[1:] if found.kind != "transition"]] = True
    return flags


def of_kind(segments: Sequence[Segment], kind: str) -> Flags:
    return np.repeat([s.kind == kind for s in segments], [s.stop - s.first for s in segments])


def from_storylab(record: Record) -> Work:
    starts = (record["sentences"][row][0] for row in record["boundary_sentences"])
    return Work.unmarked(record["id"], record["text"]).cut_at(starts)


def from_brat(folder: Path) -> list[Work]:
    works = [_annotated(path) for path in sorted(folder.glob("*.ann"))]
    if not any(of_kind(work.segments, "scene").any() for work in works):
        raise BadInputError(f"{folder} has no brat .ann file with a scene marked in it.")
    return works


def _annotated(path: Path) -> Work:
    try:
        source = path.with_suffix(".txt").read_bytes().decode()
        annotations = path.read_bytes().decode("utf-8-sig")
    except UnicodeDecodeError as error:
        raise BadInputError(f"{path} and its .txt must be in UTF-8, as brat's are.") from error
    if not source.strip("\ufeff \t\r\n") or languages.detect(source) != languages.ENGLISH:
        raise BadInputError(f"{path.with_suffix('.txt')} is not English text.")
    # An editor, or git on Windows, may have changed the line ends after the offsets were taken.
    for text in (source, source.removeprefix("\ufeff").replace("\r\n", "\n")):
        work = Work.unmarked(path.stem, text)
        try:
            return replace(work, segments=brat.read(text, annotations, work.offsets))
        except BadInputError as error:
            fault = error
    raise BadInputError(f"{path}: {fault}")
