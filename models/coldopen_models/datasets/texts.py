"""Episodes as the product meets them: running words at a steady pace, with no turns or speakers."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, chain, pairwise

import numpy as np

from coldopen.analysis import Analysis, Scores, Sentence
from coldopen.columns import Flags, Indices
from coldopen.formats.transcript_reader import SECONDS_PER_WORD
from coldopen.transcript import Transcript, Word
from coldopen_models.datasets.corpus import Record, title_of

# One data set puts a space before each punctuation mark; a recogniser does not.
_WORD = re.compile(r"\S+(?: [.,?!;:](?!\S))*")
_SOUND_NOTE = re.compile(r"\\?\[[^\]]{0,60}\]")


@dataclass(frozen=True)
class Text:
    id: str
    show: str
    title: str
    words: Sequence[str]
    marked: Flags  # By word: in the creator's teaser, say, or in an advertisement.

    def transcript(self) -> Transcript:
        words = _steady(self.words)
        return Transcript(words, "en", len(words) * SECONDS_PER_WORD, "none")

    def part(self, first: int, stop: int) -> "Text":
        return replace(self, words=self.words[first:stop], marked=self.marked[first:stop])

    def marked_part(self) -> "Text":
        marked = np.flatnonzero(self.marked)
        return self.part(marked[0], marked[-1] + 1)

    def with_inserted(self, place: int, other: "Text") -> "Text":
        words = [*self.words[:place], *other.words, *self.words[place:]]
        return replace(self, words=words, marked=np.insert(self.marked, place, other.marked))


def _steady(words: Iterable[str]) -> tuple[Word, ...]:
    return tuple(
        Word(f" {word}", index * SECONDS_PER_WORD, (index + 1) * SECONDS_PER_WORD)
        for index, word in enumerate(words)
    )


def steady_analysis(sentences: Sequence[str], scores: Sequence[Scores], language: str) -> Analysis:
    split = [text.split() or ["…"] for text in sentences]
    words = _steady(chain.from_iterable(split))
    parts = (words[first:stop] for first, stop in pairwise(accumulate(map(len, split), initial=0)))
    return Analysis(tuple(map(Sentence, parts, scores)), language, words[-1].end, "bertsum", "none")


def places(words: Iterable[Word]) -> Indices:
    """Where in their text these words stand."""
    return np.array([round(word.start / SECONDS_PER_WORD) for word in words], np.intp)


def _text(record: Record, turns: Iterable[tuple[str, list[tuple[int, int]]]]) -> Text:
    words, marked = [], []
    for turn, spans in turns:
        for word in _WORD.finditer(_SOUND_NOTE.sub(lambda note: " " * len(note[0]), turn)):
            words.append(word[0].replace(" ", ""))
            marked.append(any(start <= word.start() < end for start, end in spans))
    show = record.get("show", "")
    return Text(record["id"], show, title_of(record), words, np.array(marked, np.bool_))


def from_turns(record: Record) -> Text:
    """Without its cold open; what the cold open was cut from is marked."""
    spans, teaser = record.get("highlight_spans") or (), record.get("cold_open_turns") or ()
    turns = (
        (turn["text"], [(span["from"], span["to"]) for span in spans if span["turn"] == index])
        for index, turn in enumerate(record["turns"])
        if index not in teaser
    )
    return _text(record, turns)


def with_cold_opens(records: Iterable[Record]) -> list[Text]:
    return [from_turns(record) for record in records if record.get("cold_open_located", 0) >= 0.8]


def from_spans(record: Record, spans: Iterable[Record]) -> Text:
    return _text(record, [(record["text"], [(span["start"], span["end"]) for span in spans])])
