"""Text with a time before each paragraph: SBV, Whisper's console, and the exports of apps."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import pairwise

from coldopen.errors import BadInputError
from coldopen.formats.transcripts import youtube
from coldopen.formats.transcripts.clocks import CLOCK, frame_rate, seconds
from coldopen.formats.transcripts.cues import (
    OPEN,
    VOICE,
    Cue,
    CueList,
    bounded,
    line_number,
    opening_left_out,
    plain,
)
from coldopen.formats.transcripts.speakers import NAME, is_name

DAY = 86400
FASTEST_SECONDS_A_WORD = 0.2
HEADING_WORDS = 12
HEADING_CHARACTERS = 600  # Otter's has a date, keywords and the speakers.
OVERLAP_SECONDS = 60  # Apps that record a track for each speaker list some turns out of order.

_SECONDS = r"[0-9]{1,5}\.[0-9]{1,3}"
_TIME = (
    rf"(?:(?=\d{{1,3}}[:;]\d\d)(?:{CLOCK}|\d\d(?:;\d\d){{3}})"
    rf"|{_SECONDS}(?:s|(?= --?> ))|(?<=-> ){_SECONDS})"
)
_TIMES = rf"(?P<start>{_TIME})(?: ?(?:-{{0,2}}>|[-–—,→]) ?(?P<end>{_TIME}))?"
_STAMP = re.compile(
    rf"^[ \t#*]{{0,8}}(?:(?:\[(?P<tag>[^\[\]\n]{{1,80}})\]|(?P<name>{NAME}))"
    rf"\*{{0,2}}(?P<gap>(?::\*{{0,2}}| -| \|)?[ \t]{{0,9}}))??"
    rf"(?:(?P<open>[\[(]) ?|(?<![\w:.]))(?:{_TIMES})(?(open) ?[\])]|(?![\w.,%]|:\d))"
    # whisper.cpp puts two spaces here, and a third before a token that opens a word.
    rf"(?P<colon>:)?\*{{0,2}}(?: [-–|](?= ))?[ \t]{{0,2}}(?P<alone>$)?",
    re.MULTILINE,
)
_INLINE_STAMP = re.compile(rf"(?<=\S) (?=\[{CLOCK}\])")
_LABEL_BEFORE = re.compile(rf"(?:\[[^\[\]\n]*\]|{NAME})[:*]*")
# What Otter, Google Meet, Teams, Premiere, whisper.cpp and WhisperX add.
_TOOLS_OWN = re.compile(
    r"^(?:Transcribed by https://otter\.ai$|[#* ]*+Transcription ended after \d.*"
    r"|\*?This editable transcript was computer generated.*"
    rf"|\**+{NAME}\**+ (?:started|stopped) transcription$"
    r"|(?:whisper|ggml|output)_\w+:.*|V\d\d?, \d\d?$|Transcript: (?=\[))",
    re.MULTILINE,
)


@dataclass(frozen=True, slots=True)
class _Stamp:
    first: int
    stop: int
    start: float
    end: float
    speaker: str | None
    form: tuple[bool, ...]  # Which parts it has.
    is_bare: bool  # "0:04 Nobody knew", which a sentence could also begin with.


def _stamps(text: str) -> Iterator[_Stamp]:
    rate = frame_rate(text)
    for found in _STAMP.finditer(text):
        set_off = bool(found["open"] or found["end"] or found["alone"] is not None)
        if name := found["name"]:
            spaced_off = found["open"] or found["gap"] not in ("", " ")
            any_case = spaced_off and found["alone"] is not None and len(name.split()) < 4
            any_case = any_case and not name.endswith(".")
            if not (set_off or found["colon"]) or not (is_name(name) or any_case):
                continue
        start = seconds(found["start"].rstrip("s"), rate)
        end = seconds(found["end"].rstrip("s"), rate) if found["end"] else OPEN
        speaker = name or found["tag"]
        form = tuple(map(bool, (speaker, found["open"], found["end"], "." in found["start"])))
        yield _Stamp(*found.span(), start, end, speaker, form, not (set_off or speaker))


def _believable(stamps: list[_Stamp], text: str) -> list[_Stamp]:
    """Without the times that are speech, such as a line that reads "John 3:16"."""
    bare = [stamp for stamp in stamps if stamp.is_bare]
    lines = text.count("\n") - text.count("\n\n") + 1
    if 2 * len(bare) <= len(stamps) or 4 * len(stamps) < lines:
        stamps = [stamp for stamp in stamps if not stamp.is_bare]
    strays = {
        stamp
        for before, stamp, after in zip(stamps, stamps[1:], stamps[2:], strict=False)
        if before.start <= after.start
        and stamp.end == OPEN
        and not before.start - OVERLAP_SECONDS <= stamp.start <= after.start + OVERLAP_SECONDS
    }
    strays |= {
        stamp
        for before, stamp in pairwise(stamps)
        if text[before.stop : stamp.first] == "\n"  # It stands where the words should.
        and stamp.form != before.form
        and not stamp.speaker
    }
    return [stamp for stamp in stamps if stamp not in strays]


def _is_laid_out_by(stamps: list[_Stamp], text: str) -> bool:
    if len(stamps) < 2:
        return bool(stamps) and stamps[0].end != OPEN
    longest_heading = max(len(text) / 2, HEADING_CHARACTERS if len(stamps) > 2 else 0)
    return stamps[0].end != OPEN or stamps[0].first <= longest_heading


def _inline_stamps_on_lines(line: re.Match[str]) -> str:
    """Descript also puts a time inside a paragraph, each minute."""
    first, *rest = _INLINE_STAMP.split(line[0])
    if (
        rest and _LABEL_BEFORE.fullmatch(first.lstrip("*")) and first.endswith((":", "*", "]"))
    ) or (rest and is_name(first)):
        first += " " + rest.pop(0)
    return "\n".join([first, *rest])


def read_timed_text(markup: str) -> CueList | None:
    """None if the text is not laid out by times."""
    text, titles = youtube.without_chapters(youtube.without_spoken_times(markup))
    text = _TOOLS_OWN.sub("", text)
    text = re.sub(r"^.* \[\d.*", _inline_stamps_on_lines, text, flags=re.MULTILINE)
    stamps = _believable(bounded(_stamps(text)), text)
    if not _is_laid_out_by(stamps, text):
        return None
    days, cues = 0, []
    for number, stamp in enumerate(stamps):
        back = stamps[number - 1].start - stamp.start if number else 0
        days += back > DAY / 2
        if OVERLAP_SECONDS < back <= DAY / 2 and stamp.end == OPEN:
            if 20 * len(stamps) < text.count("\n"):
                return None
            line = line_number(text, stamp.first)
            raise BadInputError(f"The time on line {line} of the transcript goes backwards.")
        stop = stamps[number + 1].first if number + 1 < len(stamps) else None
        body = plain(text[stamp.stop : stop]).strip("\n")
        cues.append(Cue(body, stamp.start + days * DAY, stamp.end + days * DAY, stamp.speaker))
    found = _with_opening(*_with_names_from_above(plain(text[: stamps[0].first]).strip(), cues))
    if titles:
        warning = f"Lines left out as chapters' titles: {len(titles)}, such as {titles[-1][:60]!r}."
        found = replace(found, warnings=(*found.warnings, warning))
    return found


def _with_names_from_above(opening: str, cues: list[Cue]) -> tuple[str, list[Cue]]:
    """Some apps put the speaker's name on the line above each time."""
    before = (opening, *(cue.text for cue in cues[:-1]))
    parts = [text.removesuffix(":").rpartition("\n") for text in before]
    if not all(is_name(name) and not name.endswith(".") for *_, name in parts) or not all(
        above for above, *_ in parts[1:]
    ):
        return opening, cues
    texts = [*(above for above, *_ in parts), cues[-1].text]
    return texts[0].strip(), [
        replace(cue, text=text, speaker=name)
        for cue, text, (*_, name) in zip(cues, texts[1:], parts, strict=True)
    ]


def _with_opening(opening: str, cues: list[Cue]) -> CueList:
    """What stands before the first time is speech if there was time for it, else a heading."""
    above, _, last = opening.rpartition("\n")
    if last.endswith((VOICE, ":")):  # The first speaker's name.
        opening, cues = above, [Cue(last, cues[0].start, cues[0].start), *cues]
    words, first = sum(1 for _ in re.finditer(r"\S+", opening)), cues[0].start
    # A heading has a title, a date and a list of speakers, each on a short line.
    is_long = len(opening.rpartition("\n")[2].split()) > HEADING_WORDS
    is_sentence = is_long or len(opening) > HEADING_CHARACTERS or opening.endswith((*".?!。",))
    if is_sentence and words * FASTEST_SECONDS_A_WORD <= first < 3600:
        return CueList([Cue(opening, 0, first), *cues])
    return CueList(cues, warnings=(opening_left_out(opening),) if words else ())
