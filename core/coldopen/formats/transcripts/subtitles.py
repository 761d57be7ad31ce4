"""SRT and WebVTT."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, groupby, pairwise

from coldopen.errors import BadInputError
from coldopen.formats.transcripts.clocks import frame_rate, seconds
from coldopen.formats.transcripts.cues import (
    Cue,
    CueList,
    bounded,
    line_number,
    opening_left_out,
    plain,
)
from coldopen.formats.transcripts.tokens import Mark, word_cues

CUT_SHORT = "The transcript breaks off in its last cue, which was left out."

_TIME = r"(?:[0-9]{1,3}[:;]){0,3}[0-9]{1,6}(?:[.,][0-9]{1,9})?"
_ARROW = r"(?:[-–—]{1,3} ?>|→)"  # Word processors change it.
_TIMING = rf"^[ \t]*+({_TIME})[ \t]*+{_ARROW}[ \t]*+({_TIME})([ \t].*)?$"
TIMING_LINE = re.compile(rf"^(?=.{{0,99}}(?:[:.,][0-9]|-->)){_TIMING}", re.MULTILINE)
_BROKEN_TIMING_LINE = re.compile(
    rf"^(?=.{{0,45}}-->|[\d:]{{7,9}},\d{{3}}\W{{1,9}}\d+:\d\d)(?!{_TIMING}).{{0,20}}\d:\d\d",
    re.MULTILINE,
)
_UNFINISHED_CUE = re.compile(r"\n\n(?:.+\n)?\d+:[\d:.,]*(?: ?-{1,2}>? ?[\d:.,]*)?\Z")
_SETTINGS = re.compile(r"[ \t]*+(?:[A-Za-z]+\d?:(?!//)\S++[ \t]*+)*+")
_NEXT_CUE_NAME = re.compile(r"\n\n.+\n\Z")
_NEXT_CUE_NUMBER = re.compile(r"(?:\n\n.+\n|\n[ \t]*+\d++\n\n?)\Z")  # However it is spaced.
_COMMENT = re.compile(r"\n\n(?:NOTE|STYLE|REGION|WEBVTT)\b.*(?:\n.+)*+")
_STATED_LANGUAGE = re.compile(r"^Language: *(\S+)", re.MULTILINE)
_HIGHLIGHT = re.compile(r"<(u|b|font)(?: [^<>]*+)?>([^<]++)</\1>")


def read_subtitles(text: str) -> CueList:
    bounded(re.finditer("-->", text))  # So that too many are refused at once.
    whole = _without_unfinished_cue(text)
    check_timing_lines(whole)
    first = TIMING_LINE.search(whole)
    head = whole[: first.start() if first else 0]
    stated = _STATED_LANGUAGE.search(head)
    is_numbered = head.rstrip().rpartition("\n")[2].strip().isdecimal()
    next_name = _NEXT_CUE_NUMBER if is_numbered else _NEXT_CUE_NAME
    warnings = [CUT_SHORT] * (len(whole) < len(text))
    if stray := next_name.sub("", _COMMENT.sub("", "\n\n" + head.lstrip())).strip():
        warnings.append(opening_left_out(stray))
    cues = bounded(_highlights_as_words(_cues(whole, next_name)))
    return CueList(cues, stated[1] if stated else None, tuple(warnings))


def check_timing_lines(text: str) -> None:
    if line := _BROKEN_TIMING_LINE.search(text):
        raise BadInputError(
            f"The times on line {line_number(text, line.start())} of the transcript should look "
            "like 00:01:02.500 --> 00:01:04.000."
        )


def _without_unfinished_cue(text: str) -> str:
    """A download may stop in a cue's times, or in its number."""
    last_lines = max(len(text) - 200, 0)
    unfinished = _UNFINISHED_CUE.search(text, last_lines)
    if unfinished and not TIMING_LINE.search(unfinished[0][: unfinished[0].rfind("\n")]):
        times = TIMING_LINE.search(unfinished[0])
        # whisper.cpp does end some files with an empty cue.
        return text if times and len(times[2]) >= len(times[1]) else text[: unfinished.start()]
    numbers = re.findall(r"^(\d{1,9})\n\d+:", text[max(len(text) - 5000, 0) :], re.MULTILINE)
    before, _, last = text.rpartition("\n\n")
    return before if numbers and last and str(int(numbers[-1]) + 1).startswith(last) else text


def _cues(text: str, next_name: re.Pattern[str]) -> Iterator[Cue]:
    """Goes by the timing lines, since real files lack blank lines or have too many."""
    rate = frame_rate(text)
    for line, following in pairwise(chain(TIMING_LINE.finditer(text), [None])):
        assert line
        body = text[line.end() : following.start() if following else None]
        body = next_name.sub("", _COMMENT.sub("", body)).strip("\n")
        beside = _SETTINGS.sub("", line[3] or "", count=1)
        markup = f"{beside}\n{body}" if beside else body
        yield Cue(markup, seconds(line[1], rate), seconds(line[2], rate))


def _highlights_as_words(cues: Iterable[Cue]) -> Iterator[Cue]:
    """Whisper's `--highlight_words` repeats a cue for each of its words, with that underlined."""
    for _, group in groupby(cues, key=lambda cue: plain(cue.text).replace(" ", "")):
        run = bounded(group)
        marks = [*filter(None, map(_highlight, run))] if len(run) > 1 else []
        if len({mark.first for mark in marks}) < 2 and len(marks) in (0, len(run)):
            yield from (replace(cue, text=plain(cue.text)) for cue in run)
            continue
        text = next(plain(cue.text) for cue in run if _highlight(cue))
        # The same sentence may really be said twice.
        firsts = [n for n, (a, b) in enumerate(pairwise(marks), 1) if b.first < a.stop]
        for first, stop in pairwise([0, *firsts, len(marks)]):
            start = marks[first].start if first else run[0].start
            end = marks[stop - 1].end if stop < len(marks) else run[-1].end
            yield from word_cues(Cue(text, start, end), marks[first:stop])


def _highlight(cue: Cue) -> Mark | None:
    if not (found := _HIGHLIGHT.search(cue.text)):
        return None
    first = len(plain(cue.text[: found.start()]))
    return Mark(first, first + len(plain(found[2])), cue.start, cue.end)
