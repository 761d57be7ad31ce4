"""Cues for single words, from a text whose words are timed, or from a recogniser's tokens."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from coldopen.formats.transcripts.cues import OPEN, Cue, needs_space

_GAP = re.compile(r"(\S*+)(.*\s|)(.*)", re.DOTALL)


class Mark(NamedTuple):
    """When the characters from `first` to `stop` of a cue's text are said."""

    first: int
    stop: int
    start: float
    end: float
    speaker: str | None = None


def _joined(tokens: Iterable[Cue]) -> list[Cue]:
    """A token with no space before it goes on with the word before."""
    words: list[list[Cue]] = []
    for token in filter(lambda token: token.text, tokens):
        before = words[-1][-1].text if words else " "
        if before[-1].isspace() or token.text[0].isspace() or not needs_space(before, token.text):
            words.append([])
        words[-1].append(token)
    return [
        replace(word[0], text="".join(token.text for token in word), end=word[-1].end)
        for word in words
    ]


def with_whole_words(cues: list[Cue]) -> list[Cue]:
    """whisper.cpp's `--max-len` cuts words apart, and leaves a space only before the first part."""
    texts = [cue.text for cue in cues if cue.text.strip()]
    spaced = sum(text[0] == " " for text in texts)
    single = sum(" " not in text.strip() for text in texts)
    if single >= 0.9 * len(texts) and spaced >= 0.25 * len(texts):
        return _joined(cues)
    if spaced < 0.6 * len(texts):
        return cues
    return _joined(replace(cue, text=" " * cue.text[:1].isupper() + cue.text) for cue in cues)


def word_cues(cue: Cue, marks: Sequence[Mark]) -> list[Cue]:
    """Words between the marks, such as WhisperX's numbers, get the time that is left between."""
    return _joined(_pieces(cue, marks)) if marks else [cue]


def _pieces(cue: Cue, marks: Sequence[Mark]) -> Iterator[Cue]:
    held, position = Cue("", cue.start, cue.start, cue.speaker), 0
    text = f" {cue.text} "
    for mark in [*marks, Mark(len(cue.text) + 1, 0, cue.end, cue.end)]:
        gap = _GAP.match(text[position : mark.first + 1])
        assert gap
        closing, between, opening = gap.groups()
        yield replace(held, text=held.text + closing)
        start = held.end if held.end != OPEN else held.start
        if between.strip():
            yield Cue(between, min(start, mark.start), mark.start, held.speaker)
        word = " " * bool(between) + opening + text[mark.first + 1 : mark.stop + 1]
        held, position = Cue(word, mark.start, mark.end, cue.speaker or mark.speaker), mark.stop + 1
