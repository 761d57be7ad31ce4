"""Transcripts as text, Podcasting 2.0 JSON, WebVTT or SRT."""

import html
import json
import textwrap
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from coldopen.formats.cues import needs_space
from coldopen.text.punctuation import ELLIPSIS, STOPS
from coldopen.transcript import Transcript, Word, text_of

Format = Literal["txt", "json", "vtt", "srt"]

LINE_CHARACTERS = 42
CUE_BYTES = 76  # Two lines, with room for an uneven break; wide scripts take more bytes.
CUE_SECONDS = 7.0
CUE_PAUSE_SECONDS = 1.0
MIN_CUE_SECONDS = 0.01
PARAGRAPH_PAUSE_SECONDS = 2.0
PARAGRAPH_WORDS = 100
SENTENCE_ENDS = (*STOPS, ELLIPSIS)


def write_transcript(transcript: Transcript, format: Format) -> str:
    words = _whole_words(transcript.words)
    match format:
        case "txt":
            return "\n\n".join(map(text_of, _groups(words, _ends_paragraph))) + "\n"
        case "json":
            segments = [
                {"startTime": round(w.start, 3), "endTime": round(w.end, 3), "body": w.text.strip()}
                for w in words
            ]
            document = {"version": "1.0.0", "language": transcript.language, "segments": segments}
            return json.dumps(document, ensure_ascii=False) + "\n"
        case "vtt":
            cues = _cues(words, ".", lambda text: html.escape(text, quote=False))
            return "\n".join(["WEBVTT\n", *cues])
        case "srt":
            # SRT has no escapes of its own, so only what would pass for markup or times is changed.
            cues = _cues(words, ",", lambda t: t.replace("<", "&lt;").replace("-->", "--&gt;"))
            return "\n".join(f"{number}\n{cue}" for number, cue in enumerate(cues, 1))


def _whole_words(words: Sequence[Word]) -> list[Word]:
    """Whisper times "well" and "-known" apart; a reader would put a space between them."""
    whole: list[Word] = []
    for word in (word for word in words if word.text):  # A correction may leave one empty.
        if whole and not word.text[:1].isspace() and needs_space(whole[-1].text, word.text):
            whole[-1] = replace(whole[-1], text=whole[-1].text + word.text, end=word.end)
        else:
            whole.append(word)
    return whole


def _groups(
    words: Sequence[Word], ends: Callable[[list[Word], Word], bool]
) -> Iterator[list[Word]]:
    group: list[Word] = []
    for word in words:
        if group and ends(group, word):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _ends_sentence(word: Word) -> bool:
    return word.text.rstrip("\"'”’»」)").endswith(SENTENCE_ENDS)


def _ends_paragraph(group: list[Word], following: Word) -> bool:
    paused = following.start - group[-1].end >= PARAGRAPH_PAUSE_SECONDS
    return paused or (len(group) >= PARAGRAPH_WORDS and _ends_sentence(group[-1]))


def _ends_cue(group: list[Word], following: Word) -> bool:
    size = len(text_of(group).encode())
    return (
        size + len(following.text.encode()) > CUE_BYTES
        or following.end - group[0].start > CUE_SECONDS
        or following.start - group[-1].end >= CUE_PAUSE_SECONDS
        or (size > CUE_BYTES / 4 and _ends_sentence(group[-1]))
        or (size > CUE_BYTES * 2 / 3 and group[-1].text.endswith((",", "，", "、")))
    )


def _clock(seconds: float, point: str) -> str:
    whole, milliseconds = divmod(round(seconds * 1000), 1000)
    return f"{whole // 3600:02}:{whole // 60 % 60:02}:{whole % 60:02}{point}{milliseconds:03}"


def _cues(words: Sequence[Word], point: str, escape: Callable[[str], str]) -> Iterator[str]:
    for group in _groups(words, _ends_cue):
        start = group[0].start
        end = max(group[-1].end, start + MIN_CUE_SECONDS)
        text = " ".join(text_of(group).split())
        lines = textwrap.wrap(text, LINE_CHARACTERS, break_long_words=False, break_on_hyphens=False)
        body = escape("\n".join(lines))
        yield f"{_clock(start, point)} --> {_clock(end, point)}\n{body}\n"
