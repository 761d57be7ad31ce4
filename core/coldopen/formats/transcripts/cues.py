"""Turning a file's timed pieces of text into the words that were spoken."""

import html
import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from typing import TypeVar

from coldopen.errors import TooLargeError
from coldopen.limits import MAX_TRANSCRIPT_CHARACTERS, MAX_TRANSCRIPT_CUES, MAX_TRANSCRIPT_WORDS
from coldopen.transcript import Word

T = TypeVar("T")

OPEN = math.inf  # The end of a cue that lasts until the next one.
VOICE = "\x02"  # Stands on both sides of a name that the markup gives as the speaker's.
SECONDS_PER_WORD = 60 / 170
MAX_NAME_CHARACTERS = 80

# Scripts without spaces are split at about the length of their words.
_CJK = "\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff\U00020000-\U0003134f"
_SOUTH_EAST_ASIAN = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
_UNSPACED = _CJK + _SOUTH_EAST_ASIAN
_UNSPACED_EDGE = re.compile(f"[{_UNSPACED}\u3001-\u303f\uff00-\uff65]")
_WORD = re.compile(
    rf" ?(?:(?:[{_CJK}]{{1,2}}|[{_SOUTH_EAST_ASIAN}]{{1,4}})[^\w\s{_UNSPACED}]*|[^\s{_UNSPACED}]+)"
)
_SOUND_NOTE = re.compile(
    r"\[[^\[\]]{0,200}\]|【[^【】]{0,50}】|[♪♫]|>>+|^ *[-–] "
    r"|[(*][\w ]{0,20}(?i:applau|chuckl|cough|crosstalk|inaudible|laugh|music\b|sighs)\w*[)*]"
    r"|\( [\w' -]{1,50} \)",  # As broadcasters write "( clock ticking )".
    re.MULTILINE,
)
_VOICE_TAG = re.compile(r"<v(?:\.[^\s<>]*+)?[ \t]([^<>\n]*+)>")
_LINE_BREAK = re.compile(r"<br ?/?>|</p>|\\N")
_MARKUP = re.compile(r"<rt>[^<]*|</?[A-Za-z][^<>\n]*>|<\d[\d:.]*>|\{\\[^{}\n]*\}|[\ufeff\u200b]")
_LONG_REFERENCE = re.compile(r"&(?=#\d{9})")  # Python refuses to convert very long numbers.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f]")
WORD_LEVEL_SHARE = 0.9
WORD_LEVEL_SECONDS = 1.0
MAX_ROLLED_WORDS = 60
# A cue often stays on screen through the silence after its words.
MAX_SECONDS_PER_LETTER = 0.25


@dataclass(frozen=True, slots=True)
class Cue:
    text: str
    start: float
    end: float
    speaker: str | None = None  # None goes on with the one before.


@dataclass(frozen=True, slots=True)
class CueList:
    """What a reader finds in a file."""

    cues: list[Cue]
    language: str | None = None
    warnings: tuple[str, ...] = ()
    timed: bool = True
    may_hold_labels: bool = True  # Captions may also roll. A recogniser's JSON does neither.


def bounded(cues: Iterable[T]) -> list[T]:
    """Stops a reader as soon as it passes a limit, whether it gives cues or their makings."""
    taken, size = [], 0
    for cue in cues:
        taken.append(cue)
        size += len(cue.text) if isinstance(cue, Cue) else 0
        if len(taken) > MAX_TRANSCRIPT_CUES:
            raise TooLargeError(f"This transcript has more than {MAX_TRANSCRIPT_CUES:,} cues.")
        if size > MAX_TRANSCRIPT_CHARACTERS:
            limit = f"{MAX_TRANSCRIPT_CHARACTERS:,} characters"
            raise TooLargeError(f"This transcript's text is over the limit of {limit}.")
    return taken


def line_number(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def opening_left_out(opening: str) -> str:
    return f"What stands before the transcript's first time was left out: {opening[:60]!r}."


def plain(markup: str) -> str:
    """Without a subtitle's tags and escapes."""
    text = _VOICE_TAG.sub(f"{VOICE}\\1{VOICE}", _LINE_BREAK.sub("\n", markup.replace(VOICE, "")))
    return html.unescape(_LONG_REFERENCE.sub("&amp;", _MARKUP.sub("", text)))


def needs_space(before: str, after: str) -> bool:
    return not (_UNSPACED_EDGE.match(before[-1:]) or _UNSPACED_EDGE.match(after[:1]))


def _composed(text: str) -> str:
    """With the accents that macOS stores apart put on their letters."""
    return unicodedata.normalize("NFC", _CONTROLS.sub("", text))


def spoken_text(text: str) -> str:
    return _SOUND_NOTE.sub(" ", _composed(text))


def spoken(cues: Iterable[Cue]) -> list[Cue]:
    """The cues that have text without their sound notes, each with its speaker."""
    kept, speaker = [], None
    for cue in cues:
        if cue.speaker and cue.speaker != speaker:
            name = _composed(cue.speaker[:MAX_NAME_CHARACTERS])
            speaker = " ".join(name.split()).strip(": ") or speaker
        if (text := spoken_text(cue.text)).strip():
            kept.append(Cue(text, cue.start, cue.end, speaker))
    return kept


def _repeated(before: list[str], after: list[str]) -> int:
    longest = min(len(before), len(after), MAX_ROLLED_WORDS)
    return next((n for n in range(longest, 0, -1) if before[-n:] == after[:n]), 0)


def unrolled(cues: Sequence[Cue]) -> list[Cue]:
    """Rolling captions show the end of each cue again at the start of the next."""
    tokens = [cue.text.split() for cue in cues]
    repeats = [0, *(_repeated(before, after) for before, after in pairwise(tokens))]
    if sum(repeats) < 0.25 * sum(map(len, tokens)) or not any(
        0 < repeat < len(own) for repeat, own in zip(repeats, tokens, strict=False)
    ):
        return list(cues)
    return [
        replace(cue, text=" ".join(own[repeat:]))
        for cue, own, repeat in zip(cues, tokens, repeats, strict=True)
    ]


def is_word_level(cues: Sequence[Cue]) -> bool:
    sizes = [len(cue.text.split()) for cue in cues]
    typical = median(cue.end - cue.start for cue in cues)
    return sizes.count(1) >= WORD_LEVEL_SHARE * sum(sizes) and typical <= WORD_LEVEL_SECONDS


def split_words(text: str, before: str = "") -> list[str]:
    """The words of a text that follows `before`, each with its leading space, if any."""
    spaced = []
    for line in filter(None, (" ".join(line.split()) for line in text.splitlines())):
        spaced.append(" " * needs_space(before, line) + line)
        before = line
    words: list[list[str]] = []
    for token in _WORD.findall("".join(spaced)):
        if words and not any(map(str.isalnum, token)):
            # Some hosts write "well , yes ." No language spaces these two, as French does "?".
            words[-1].append(token.lstrip() if token in (" ,", " .") else token)
        else:
            words.append([token])
    return [*map("".join, words)]


def _words_of(cues: Sequence[Cue]) -> Iterator[tuple[str, Cue]]:
    """Each word and its cue. A cue of punctuation alone ends the word before it."""
    held: list[str] = []
    owner, count = None, 0
    for cue in cues:
        texts = split_words(cue.text, held[-1] if held else "")
        if held and texts and not any(map(str.isalnum, cue.text)):
            marks = "".join(texts)
            held.append(marks.lstrip() if marks.lstrip().startswith(tuple(",.;:!?…%)")) else marks)
            continue
        if (count := count + len(texts)) > MAX_TRANSCRIPT_WORDS:
            raise TooLargeError(f"This transcript has more than {MAX_TRANSCRIPT_WORDS:,} words.")
        for text in texts:
            if owner:
                yield "".join(held), owner
            held, owner = [text], cue
    if owner:
        yield "".join(held), owner


def paced_words(cues: Sequence[Cue]) -> tuple[Word, ...]:
    return tuple(
        Word(text, n * SECONDS_PER_WORD, (n + 1) * SECONDS_PER_WORD, speaker=cue.speaker)
        for n, (text, cue) in enumerate(_words_of(cues))
    )


def timed_words(cues: Sequence[Cue]) -> tuple[Word, ...]:
    """Shares each cue's time among its words, by their length. The cues are in order.

    Cues that start together share their time too, and each ends by the time that the next starts.
    """
    groups = [list(group) for _, group in groupby(_words_of(cues), key=lambda pair: pair[1].start)]
    words: list[Word] = []
    for group, following in pairwise([*groups, []]):
        start = first = group[0][1].start
        last = max(start, *(cue.end for _, cue in group))
        if following:
            last = min(last, following[0][1].start)
        elif last == OPEN:
            last = start + len(group) * SECONDS_PER_WORD
        # Counting bytes gives a Chinese character the time of three letters.
        sizes = [len(text.encode()) for text, _ in group]
        total, done = sum(sizes), 0
        seconds = min(last - first, 2 + total * MAX_SECONDS_PER_LETTER)
        for (text, cue), size in zip(group, sizes, strict=True):
            done += size
            end = min(last, max(start, round(first + seconds * done / total, 3)))
            words.append(Word(text, start, end, speaker=cue.speaker))
            start = end
    return tuple(words)
