"""The JSON of Podcasting 2.0, Whisper, WhisperX, whisper.cpp, Deepgram and AssemblyAI.

All are segments or words with a text and times, so one model reads them, by each tool's names.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median
from typing import Annotated, Any
from unicodedata import normalize

from pydantic import AliasChoices, AliasPath, BaseModel, Field, ValidationError
from pydantic.dataclasses import dataclass

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.transcripts.cues import OPEN, Cue, CueList, bounded, spoken_text
from coldopen.formats.transcripts.tokens import Mark, word_cues
from coldopen.limits import MAX_DOCUMENT_NODES

UNKNOWN = (
    "This is not a JSON transcript of Podcasting 2.0, Whisper, WhisperX, whisper.cpp, Deepgram or "
    "AssemblyAI"
)
LONGEST_WORD_SECONDS = 20  # Times that make the usual word longer are milliseconds.
MAX_UNTIMED_CHARACTERS = 200


def _named(*names: str, default: Any = None) -> Any:
    paths = ([int(key) if key.isdigit() else key for key in name.split(".")] for name in names)
    choices = AliasChoices(*(AliasPath(str(path[0]), *path[1:]) for path in paths))
    return Field(default, validation_alias=choices)


@dataclass(frozen=True, slots=True)
class _Word:
    text: str = _named("body", "text", "punctuated_word", "word", default=...)
    start: float | None = _named("startTime", "start", "offsets.from", "timestamp.0")
    end: float | None = _named("endTime", "end", "offsets.to", "timestamp.1")
    speaker: str | int | None = _named("speaker", "speaker_id")


_Words = Annotated[list[_Word], Field(fail_fast=True)]


@dataclass(frozen=True, slots=True)
class _Segment(_Word):
    words: _Words | None = None


_Segments = Annotated[list[_Segment], Field(fail_fast=True)]


class _Channel(BaseModel):
    words: _Words = _named("alternatives.0.words", default=...)


class _Document(BaseModel):
    segments: _Segments | None = _named("segments", "chunks")
    in_milliseconds: _Segments | None = _named(
        "transcription", "utterances", "sentences", "paragraphs"
    )
    channels: Annotated[list[_Channel], Field(fail_fast=True)] | None = _named("results.channels")
    words: _Words | None = _named("words", "word_segments")
    text: str | None = None
    language: Any = _named(
        "result.language", "language", "language_code", "results.channels.0.detected_language"
    )


def read_json(text: str) -> CueList:
    if text.count(",") + text.count("[") > MAX_DOCUMENT_NODES:
        raise TooLargeError(f"This JSON has more than {MAX_DOCUMENT_NODES:,} values.")
    try:
        document = _Document.model_validate_json(
            text if text[0] == "{" else f'{{"segments":{text}}}'
        )
    except ValidationError as error:
        fault = error.errors(include_input=False)[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise BadInputError(f"{UNKNOWN} ({place}: {fault['msg']}).") from error
    language = document.language if isinstance(document.language, str) else None
    if (cues := _cues(document)) is not None:
        return CueList(cues, language, may_hold_labels=False)
    if document.text is None:
        raise BadInputError(f"{UNKNOWN}: it has no segments and no words.")
    return CueList([Cue(document.text, 0, 0)], language, timed=False)


def _cues(document: _Document) -> list[Cue] | None:
    if document.channels:
        several = len(document.channels) > 1
        return bounded(
            replace(cue, speaker=f"Channel {number}, {cue.speaker or ''}".strip(", "))
            if several
            else cue
            for number, channel in enumerate(document.channels, 1)
            for cue in _words(channel.words, None)
        )
    segments = document.segments or document.in_milliseconds or []
    richer = any(segment.words or segment.speaker is not None for segment in segments)
    if not richer and any(map(_is_timed, document.words or ())):
        return bounded(_words(document.words or (), document.text))
    if not segments:
        return [] if document.segments is not None and not document.text else None
    unit = 1 if document.segments else 1000
    return bounded(cue for pair in enumerate(segments) for cue in _segment(*pair, unit))


def _is_timed(word: _Word) -> bool:
    return word.start is not None and 0 <= word.start < math.inf  # WhisperX also writes NaN.


def _cue(word: _Word, text: str, unit: int) -> Cue:
    end = word.end if word.end is not None and word.end >= 0 else OPEN
    name = str(word.speaker) if word.speaker is not None else ""
    is_number = name.isdigit() or (len(name) == 1 and name.isupper())  # Or AssemblyAI's letter.
    speaker = f"Speaker {name}" if is_number else name or None
    return Cue(text, (word.start or 0) / unit, end / unit, speaker)


def _marks(text: str, words: Sequence[_Word], unit: int) -> list[Mark]:
    """Where the words are in the text, which has the punctuation. Empty if it was edited."""
    marks, position = [], 0
    for word in words:
        spelled = spoken_text(word.text).strip()
        first = text.find(spelled, position, position + len(spelled) + MAX_UNTIMED_CHARACTERS)
        if first < 0:
            return []
        position = first + len(spelled)
        if spelled and _is_timed(word):
            cue = _cue(word, "", unit)
            marks.append(Mark(first, position, cue.start, cue.end, cue.speaker))
    return marks


def _segment(number: int, segment: _Segment, unit: int) -> Iterator[Cue]:
    cue = _cue(segment, normalize("NFC", segment.text), unit)
    marks = _marks(cue.text, segment.words or (), unit)
    if not _is_timed(segment):
        if not marks:
            raise BadInputError(f"{UNKNOWN}: segment {number + 1} has no start time.")
        cue = replace(cue, start=marks[0].start)
    yield from word_cues(cue, marks)


def _words(words: Sequence[_Word], text: str | None) -> list[Cue]:
    lengths = [w.end - (w.start or 0) for w in words if _is_timed(w) and w.end and w.text.strip()]
    unit = 1000 if median(lengths or [0]) > LONGEST_WORD_SECONDS else 1
    text = normalize("NFC", text or "")
    if not (marks := _marks(text, words, unit)):
        text = normalize("NFC", " ".join(word.text for word in words))
        marks = _marks(text, words, unit)
    if text.strip() and not marks:
        raise BadInputError("The words of this JSON transcript have no times.")
    return word_cues(Cue(text, max(marks[0].start - 1, 0), OPEN), marks) if marks else []
