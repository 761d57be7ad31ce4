"""Transcripts that the user already has, told apart by their content."""

import codecs
import html
import re
from collections.abc import Iterator
from contextlib import suppress

from charset_normalizer import from_bytes
from pydantic import BaseModel, Field, ValidationError

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.cues import (
    Cue,
    is_word_level,
    split_words,
    timed_words,
    unrolled,
    without_notes,
    without_speakers,
)
from coldopen.limits import MAX_EPISODE_SECONDS, MAX_TRANSCRIPT_BYTES
from coldopen.text import languages
from coldopen.transcript import Timing, Transcript, Word, text_of

SECONDS_PER_WORD = 60 / 170
# What editors save. Each further code page would offer a wrong reading of a stray accent.
ENCODINGS = ["utf_8", "utf_16", "utf_16_le", "utf_16_be", "utf_32", "cp1252"]

_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]|\A%PDF|\A\{\\rtf")
_BARE_UTF_16 = re.compile(rb"\x00?(?:[\t\n\r -~]\x00){8}")
_JSON = re.compile(r'(?:(?:```|//).*\n\s*)?(\{\s*["}]|\[\s*[{\]])')  # Also as pasted from a page.
_TIME = r"(?:\d{1,3}:){0,3}\d{1,6}(?:[.,]\d{1,9})?"
_TIMING_LINE = re.compile(rf"^[ \t]*({_TIME})[ \t]*-->[ \t]*({_TIME})(?:[ \t].*)?$", re.MULTILINE)
_BROKEN_TIMING_LINE = re.compile(r"^.{0,20}\d:\d\d.{0,20}-->.*", re.MULTILINE)
_NEXT_CUE_NAME = re.compile(r"\n(?:\n.+\n|[ \t]*\d+[ \t]*\n\n?)[ \t]*\Z")
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION)\b.*(?:\n.+)*")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<\d[\d:.]*>|\{\\[^{}\n]*\}|[\ufeff\u200b]")
_STATED_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)


class _Segment(BaseModel):
    start: float = Field(alias="startTime", ge=0, allow_inf_nan=False)
    end: float = Field(alias="endTime", ge=0, allow_inf_nan=False)
    body: str


class _Document(BaseModel):
    segments: list[_Segment]
    language: str | None = None


def is_text(head: bytes) -> bool:
    """Whether a file that starts with these bytes (a kilobyte will do) is text, not audio."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _BARE_UTF_16.match(head):
        return True
    return not _BINARY.search(head)


def read_transcript(data: bytes, language: str | None = None) -> Transcript:
    """Read Podcasting 2.0 JSON, WebVTT, SRT or plain text."""
    text = _decoded(data)
    stated = None
    timing: Timing = "none"
    if opening := _JSON.match(text):
        document = _document(text[opening.start(1) :].removesuffix("```"))
        stated = document.language
        words, timing = _timed(
            without_notes([Cue(s.body, s.start, s.end) for s in document.segments])
        )
    elif first := _TIMING_LINE.search(text):
        header = _STATED_LANGUAGE.search(text, endpos=first.start())
        stated = header[1] if header else None
        words, timing = _timed(unrolled(without_speakers(without_notes(list(_cues(text))))))
    else:
        _check_timing_lines(text)
        words = () if text.startswith("WEBVTT") else _paced(text)
    if not words:
        raise BadInputError("This transcript has no words in it.")
    return Transcript(words, _language(language, stated, words), words[-1].end, timing)


def _decoded(data: bytes) -> str:
    if len(data) > MAX_TRANSCRIPT_BYTES:
        limit = MAX_TRANSCRIPT_BYTES // 1000**2
        raise TooLargeError(f"This transcript is over the limit of {limit} MB.")
    best = from_bytes(data, cp_isolation=ENCODINGS).best()
    if best is None or not is_text(data[:1024]):
        raise BadInputError("This transcript is not JSON, WebVTT, SRT or plain text in UTF-8.")
    return re.sub(r"\r\r?\n|\r", "\n", str(best)).strip("\ufeff\x1a \t\n")


def _document(text: str) -> _Document:
    try:
        return _Document.model_validate_json(text)
    except ValidationError as error:
        fault = error.errors()[0]
        place = ".".join(map(str, fault["loc"])) or "the file"
        raise BadInputError(
            f"This is not a Podcasting 2.0 JSON transcript ({place}: {fault['msg']})."
        ) from error


def _check_timing_lines(text: str) -> None:
    for line in _BROKEN_TIMING_LINE.finditer(text):
        if not _TIMING_LINE.match(line[0]):
            number = text.count("\n", 0, line.start()) + 1
            raise BadInputError(
                f"The times on line {number} of the transcript should look like "
                "00:01:02.500 --> 00:01:04.000."
            )


def _seconds(time: str) -> float:
    # Some tools put a colon before the milliseconds too.
    parts = reversed(re.sub(r",|:(?=\d{3}$)", ".", time).split(":"))
    return round(sum(float(part) * 60.0**place for place, part in enumerate(parts)), 3)


def _plain(markup: str) -> str:
    return html.unescape(_MARKUP.sub("", re.sub(r"<br ?/?>|</p>|\\N", "\n", markup)))


def _cues(text: str) -> Iterator[Cue]:
    """Go by the timing lines, since real files lack blank lines or have too many."""
    _check_timing_lines(text)
    parts = _TIMING_LINE.split(text)
    for start, end, rest in zip(parts[1::3], parts[2::3], parts[3::3], strict=True):
        body = _NEXT_CUE_NAME.sub("", _COMMENT.sub("", rest))
        yield Cue(_plain(body), _seconds(start), _seconds(end))


def _timed(cues: list[Cue]) -> tuple[tuple[Word, ...], Timing]:
    spoken = sorted((cue for cue in cues if cue.text.strip()), key=lambda cue: cue.start)
    if not spoken:
        return (), "cues"
    if spoken[-1].start > MAX_EPISODE_SECONDS:
        raise TooLargeError(
            f"This transcript runs past the limit of {MAX_EPISODE_SECONDS // 3600} hours; "
            "its times must be in seconds."
        )
    return timed_words(spoken), "words" if is_word_level(spoken) else "cues"


def _paced(text: str) -> tuple[Word, ...]:
    [whole] = without_speakers(without_notes([Cue(_plain(text), 0, 0)]))
    return tuple(
        Word(word, number * SECONDS_PER_WORD, (number + 1) * SECONDS_PER_WORD)
        for number, word in enumerate(split_words(whole.text))
    )


def _language(given: str | None, stated: str | None, words: tuple[Word, ...]) -> str:
    if given:
        return languages.normalise(given)
    if stated:
        with suppress(BadInputError):  # Some tools write a name, such as "English".
            return languages.normalise(stated)
    return languages.detect(text_of(words))
