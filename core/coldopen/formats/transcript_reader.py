"""Transcripts that the user already has, told apart by their content."""

import codecs
import re
from contextlib import suppress

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.decoding import decode
from coldopen.formats.transcripts import speakers, substation, subtitles
from coldopen.formats.transcripts.clocks import from_zero
from coldopen.formats.transcripts.cues import (
    SECONDS_PER_WORD,
    Cue,
    CueList,
    bounded,
    is_word_level,
    paced_words,
    plain,
    spoken,
    timed_words,
    unrolled,
)
from coldopen.formats.transcripts.json_segments import read_json
from coldopen.formats.transcripts.tables import read_table
from coldopen.formats.transcripts.timed_text import read_timed_text
from coldopen.formats.transcripts.tokens import with_whole_words
from coldopen.formats.transcripts.ttml import read_ttml
from coldopen.formats.transcripts.web_page import page_as_text
from coldopen.limits import (
    MAX_DOCUMENT_NODES,
    MAX_EPISODE_SECONDS,
    MAX_TRANSCRIPT_BYTES,
    amount,
)
from coldopen.text import languages
from coldopen.transcript import Timing, Transcript, Word, text_of

__all__ = ["SECONDS_PER_WORD", "is_text", "read_transcript", "unread_format"]

ADVICE = "save or export it as SRT, WebVTT or text."
_UNREAD = {
    "a PDF": rb"%PDF",
    "RTF": rb"\{\\rtf",
    "a ZIP file, such as a Word document": rb"PK\x03\x04",
    "an old Word document": rb"\xd0\xcf\x11\xe0",
    "EBU STL": rb"\d{3}STL\d\d",
    "Scenarist SCC": rb"Scenarist_SCC",
    "MacCaption MCC": rb"File Format=MacCaption",
    "MicroDVD or MPL2": rb"[\[{]\d+[\]}][\[{]\d*[\]}]",
    "a Praat TextGrid": rb'File type = "ooText',
    "an edit decision list": rb"TITLE:.*\s+FCM:",
    "a playlist": rb"#EXTM3U",
    "a web archive": rb"From: <Saved by|MIME-Version:|bplist00",
}
_BINARY = re.compile(rb"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_BARE_UTF_16 = re.compile(rb"\x00?(?:[\t\n\r -~]\x00){8}")
# Also as pasted from a page.
_JSON = re.compile(r'\s*+(?:(?:```|//).*\n\s*+)?(\{\s*+["}]|\[\s*+[{\]])')
_ROOT_TAG = re.compile(r"\s*+(?:<[?!][^<>]*+>\s*+)*+<(?:\w+:)?([A-Za-z][\w.-]*+)[\s/>]")
_HTML = re.compile(
    r"<(?:!doctype html|html|head|meta|style|body|p|br|cite|time|div|h[1-6]|table|pre)[\s/>]", re.I
)
_COLOUR = re.compile(r"\x1b\[[\d;]*+m")  # In output that was saved from a terminal.
_LONE_START = re.compile(r"^0?0:0\d(?::\d\d)?$", re.MULTILINE)
_WHISPER_CPP = re.compile(rb'\{\s*+"systeminfo"')
_INLINE_TAGS = ("b", "c", "font", "i", "span", "u", "v")
_TIMED_LINE = re.compile(
    r"\d:\d\d(?:[:.,]\d|[\])])|\d\.\d+\W{1,5}\d+\.\d"
    r"|^\W?(?:\d{3,}\W{1,4}\d{3,}\b|\d+:\d{3}|\d+\.\d+\W|(?:\d+m)?\d{1,3}s\b)"
    r"|^(?:[A-Z]\S* ){1,4}\d+:\d\d [A-Z]"
)


def unread_format(head: bytes) -> str | None:
    """The name of a format that may hold a transcript, and is not read."""
    start = head.removeprefix(codecs.BOM_UTF8)
    return next((name for name, mark in _UNREAD.items() if re.match(mark, start)), None)


def is_text(head: bytes) -> bool:
    """Whether a file that starts with these bytes (a kilobyte will do) is text, not audio."""
    if head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)) or _BARE_UTF_16.match(head):
        return True
    return not _BINARY.search(head)


def read_transcript(data: bytes, language: str | None = None) -> Transcript:
    found = _cue_list(_text(data))
    words, timing = _words(found)
    if not words:
        raise BadInputError("This transcript has no words in it.")
    language = _language(language, found.language, words)
    return Transcript(words, language, words[-1].end, timing, warnings=found.warnings)


def _text(data: bytes) -> str:
    if len(data) > MAX_TRANSCRIPT_BYTES:
        raise TooLargeError(f"This transcript is over the limit of {amount(MAX_TRANSCRIPT_BYTES)}.")
    if name := unread_format(data[:1024]):
        raise BadInputError(f"This transcript is {name}, which is not read; {ADVICE}")
    if not is_text(data[:1024]):
        raise BadInputError(f"This transcript is not text; {ADVICE}")
    # whisper.cpp's JSON is UTF-8, but no longer looks it once its tokens have cut characters apart.
    text = data.decode(errors="replace") if _WHISPER_CPP.match(data) else decode(data)
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    if text.count("\n") > MAX_DOCUMENT_NODES:
        raise TooLargeError(f"This transcript has more than {MAX_DOCUMENT_NODES:,} lines.")
    text = _COLOUR.sub("", text).replace("\ufeff", "").replace("\xa0", " ").rstrip("\0\x1a \t\n")
    return "\n".join(line.rstrip(" \t") for line in text.split("\n"))


def _is_page(text: str) -> bool:
    """A stray tag does not make one, since a page's line breaks mean nothing."""
    head = text[:20_000].lstrip()
    tags = len(_HTML.findall(head))
    if head.startswith("<"):
        return tags > 0
    return tags > head.count("\n") / 2 + 1 and not subtitles.TIMING_LINE.search(head)


def _cue_list(text: str) -> CueList:
    if opening := _JSON.match(text):
        return read_json(text[opening.start(1) :].removesuffix("```"))
    tag = _ROOT_TAG.match(text)
    root = tag[1] if tag else ""
    if root == "tt":
        return from_zero(read_ttml(text))
    is_xml = root.lower() == "sami" or (root != "html" and text.lstrip().startswith("<?xml"))
    is_page = _is_page(text)
    if is_xml or (root and not is_page and root not in _INLINE_TAGS and text.endswith(f"{root}>")):
        raise BadInputError(f"This is XML with the root <{root[:40]}>, not TTML or HTML; {ADVICE}")
    if is_page:
        return from_zero(_from_lines(page_as_text(text)))
    return from_zero(_from_lines(text))


def _from_lines(text: str) -> CueList:
    if substation.SECTION.search(text):
        return substation.read_substation(text)
    if text.lstrip().startswith("WEBVTT") or subtitles.TIMING_LINE.search(text):
        return subtitles.read_subtitles(text)
    if found := read_table(text) or read_timed_text(text):
        return found
    subtitles.check_timing_lines(text)
    untimed = _LONE_START.sub("", plain(text), count=1)  # A monologue may have just that one time.
    lines = bounded(Cue(line, 0, 0) for line in untimed.split("\n") if line.strip())
    timed = [line.text for line in lines[:100] if _TIMED_LINE.search(line.text[:100])]
    if len(timed) >= 3 and 4 * len(timed) >= len(lines[:100]):
        raise BadInputError(
            f"This transcript has times in a layout that is not read, as in {timed[0][:60]!r}; "
            "export it as SRT or WebVTT."
        )
    return CueList(lines, timed=False)


def _words(found: CueList) -> tuple[tuple[Word, ...], Timing]:
    cues = bounded(found.cues)
    if not found.timed:
        return paced_words(spoken(speakers.without_labels(cues))), "none"
    cues = with_whole_words(cues)
    if found.may_hold_labels:
        cues = speakers.with_names_from_brackets(speakers.with_names_from_first_lines(cues))
        cues = unrolled(spoken(speakers.without_labels(cues)))
    cues = sorted(spoken(cues), key=lambda cue: cue.start)
    if cues and cues[-1].start > MAX_EPISODE_SECONDS:
        raise TooLargeError(
            f"This transcript runs past the limit of {MAX_EPISODE_SECONDS // 3600} hours; "
            "its times must be in seconds."
        )
    return timed_words(cues), "words" if cues and is_word_level(cues) else "cues"


def _language(given: str | None, stated: str | None, words: tuple[Word, ...]) -> str:
    if given:
        return languages.normalise(given)
    if stated:
        with suppress(BadInputError):  # Some tools write a name, such as "English".
            return languages.normalise(stated[:100])
    return languages.detect(text_of(words))
