"""Transcripts as text, Podcasting 2.0 JSON, WebVTT or SRT."""

import html
import json
import textwrap
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from typing import Literal

from coldopen.formats.transcripts.cues import needs_space
from coldopen.formats.transcripts.speakers import is_name
from coldopen.text.punctuation import CLOSING_MARKS, ELLIPSIS, STOPS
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
            paragraphs = _labelled(_groups(words, _ends_paragraph))
            return "\n\n".join(label + text_of(group) for label, group in paragraphs) + "\n"
        case "json":
            segments = [
                ({"speaker": w.speaker} if w.speaker else {})
                | {
                    "startTime": round(w.start, 3),
                    "endTime": round(w.end, 3),
                    "body": w.text.strip(),
                }
                for w in words
            ]
            document = {"version": "1.0.0", "language": transcript.language, "segments": segments}
            return json.dumps(document, ensure_ascii=False) + "\n"
        case "vtt":
            return "\n".join(["WEBVTT\n", *map(_vtt_cue, _groups(words, _ends_cue))])
        case "srt":
            cues = enumerate(_labelled(_groups(words, _ends_cue)), 1)
            return "\n".join(f"{number}\n{_srt_cue(*cue)}" for number, cue in cues)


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
        if group and (word.speaker != group[-1].speaker or ends(group, word)):
            yield group
            group = []
        group.append(word)
    if group:
        yield group


def _ends_sentence(word: Word) -> bool:
    return word.text.rstrip(CLOSING_MARKS).endswith(SENTENCE_ENDS)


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


def _labelled(groups: Iterable[list[Word]]) -> Iterator[tuple[str, list[Word]]]:
    """Each group, after its speaker's name if that has changed."""
    before, listed = None, list(groups)
    # Without brackets, a name such as "dj_k" would be read back as speech.
    form = "{}: " if all(map(is_name, {g[0].speaker or "A" for g in listed})) else "[{}]: "
    for group in listed:
        name = group[0].speaker
        yield form.format(name) if name and name != before else "", group
        before = name


def _times(group: list[Word], point: str) -> str:
    start = group[0].start
    end = max(group[-1].end, start + MIN_CUE_SECONDS)
    return f"{_clock(start, point)} --> {_clock(end, point)}"


def _lines(group: list[Word], label: str = "") -> str:
    text = " ".join(text_of(group).split())
    return textwrap.fill(
        text, LINE_CHARACTERS, initial_indent=label, break_long_words=False, break_on_hyphens=False
    )


def _vtt_cue(group: list[Word]) -> str:
    name = group[0].speaker
    voice = f"<v {html.escape(name, quote=False)}>" if name else ""
    return f"{_times(group, '.')}\n{voice}{html.escape(_lines(group), quote=False)}\n"


def _srt_cue(label: str, group: list[Word]) -> str:
    # SRT has no escapes of its own, so only what would pass for markup or times is changed.
    body = _lines(group, label).replace("<", "&lt;").replace("-->", "--&gt;")
    return f"{_times(group, ',')}\n{body}\n"
