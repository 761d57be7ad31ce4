"""Who is speaking: the labels in a transcript's text, told from speech that has a colon."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from coldopen.formats.transcripts.clocks import CLOCK
from coldopen.formats.transcripts.cues import VOICE, Cue
from coldopen.text.english import EMPTY_WORDS, UNLISTED, read_lexicon
from coldopen.text.punctuation import CLOSING_MARKS, ELLIPSIS, STOPS
from coldopen.weights import CHAPTERS_FOLDER

LABELLED_SHARE = 0.8  # Of the cues, in a file such as Zoom's that names the speaker in each.

_PART = r"[^\W_][\w.'’@-]{0,30}+"
NAME = rf"(?!\d){_PART}(?:(?:,| [|&/])? {_PART}){{0,4}}(?: ?\([^()\n\d][^()\n]{{0,40}}\))?"
_NUMBERED = r"(?i:speaker[ _]?(?:\d{1,3}|[A-Z?])(?!\w))"
_LABEL = re.compile(
    rf"(?:\[[^\[\]]{{0,40}}\] (?=\w))?[-–> ]{{0,8}}(?:\(?{CLOCK}\)? )?(?:"
    rf"\[\[?(?P<bracketed>[^\[\]]{{1,80}})\](?:\]:?|:)|[\[(](?P<numbered>{_NUMBERED})[\])]:?"
    rf"|(?P<bold>\*\*)?(?P<name>{NAME})\*{{0,2}}"
    rf"(?:(?: {{0,3}}\(?{CLOCK}\)?)? ?(?::\*{{0,2}}(?=\s|$)|：)| {{1,9}}\(?{CLOCK}\)?$))"
)
_BRACKETED = re.compile(rf" ?\[({NAME})\] (?=\w)")
_PARTICLES = {"al", "bin", "da", "de", "del", "den", "der", "di", "du", "la", "le", "van", "von"}
_HEADING = re.compile(
    r"(?:remember|note|warning|tip|step|rule|number|first|second|third|finally|example|spoiler"
    r"|chapter|part|episode)\b(?! speaker)",
    re.IGNORECASE,
)
_TURN_ENDS = (*STOPS, ELLIPSIS, *"-–—])♪")


def is_name(text: str) -> bool:
    """Whether it is written as a name is: "Ada van Dyke (she/her)", but not "She said"."""
    if not re.fullmatch(NAME, text) or _HEADING.match(text):
        return False
    words = text.partition("(")[0].split()
    return all(word in _PARTICLES or not word[0].islower() for word in words)


def _is_plain_english(name: str) -> bool:
    """As "Tonight" and "Star Wars" are. One noun or verb may well be a "Host" or a "Rob"."""
    lexicon, words = read_lexicon(CHAPTERS_FOLDER), name.lower().split()
    tags = [lexicon.get(word, UNLISTED).tag or "X" * (word in EMPTY_WORDS) for word in words]
    return not name.isupper() and all(tags) and (len(tags) > 1 or tags[0] in "RGX")


def with_names_from_first_lines(cues: list[Cue]) -> list[Cue]:
    """Teams and Premiere put the speaker's name on a line of its own, with no colon."""
    parts = [cue.text.strip().removeprefix("- ").partition("\n") for cue in cues]
    names = Counter(first.strip() for first, _, rest in parts if rest and is_name(first.strip()))
    # Rolling captions also repeat their first lines, but as last lines.
    rolled = Counter(
        first.strip()
        for (*_, before), (first, *_) in pairwise(parts)
        if before.rpartition("\n")[2].strip() == first.strip()
    )
    names = Counter({name: count for name, count in names.items() if 2 * rolled[name] <= count})
    unknown = [name for name in names if not re.fullmatch(_NUMBERED, name)]
    few = len(cues) > 1 and len(unknown) <= 3 and all(map(str.istitle, unknown))
    if (
        names.total() < LABELLED_SHARE * len(cues)
        or (len(unknown) > 0.7 * len(cues) and not few)
        or all(name.endswith(".") for name in names)
    ):
        return cues
    return [
        replace(cue, text=rest, speaker=first.strip()) if first.strip() in names else cue
        for cue, (first, _, rest) in zip(cues, parts, strict=True)
    ]


def with_names_from_brackets(cues: list[Cue]) -> list[Cue]:
    """Brackets with no colon are a sound note, unless nearly every cue's words follow some."""
    found = [_BRACKETED.match(cue.text) for cue in cues]
    if sum(map(bool, found)) < max(LABELLED_SHARE * len(cues), 2):
        return cues
    return [
        replace(cue, text=cue.text[name.end() :], speaker=name[1]) if name else cue
        for cue, name in zip(cues, found, strict=True)
    ]


@dataclass(frozen=True, slots=True)
class _Candidate:
    name: str
    opens_cue: bool
    opens_file: bool
    opens_turn: bool  # It stands between sentences, or in capitals.
    is_marked: bool  # As no speech is.


def _candidates(cues: Sequence[Cue]) -> Iterator[_Candidate]:
    before = ""
    for cue in cues:
        for number, line in enumerate(filter(None, map(str.strip, cue.text.split("\n")))):
            if (label := _LABEL.match(line)) and (name := label["name"]):
                ended = not before or before.rstrip(CLOSING_MARKS).endswith(_TURN_ENDS)
                goes_on = line[label.end() :].lstrip()[:1].islower()
                marked = label["bold"] or re.search(rf"^{_NUMBERED}$|\(\w+/[\w/]+\)", name)
                set_off = not number or label.end() == len(line)
                shouted = set_off and name.isupper() and not cue.text.isupper()
                turn = (ended and not goes_on) or shouted
                yield _Candidate(name, not number, not before, turn, bool(marked))
            # A sound note, such as [Intro music], may come before the first label.
            before = line if before or not re.fullmatch(r"\[[^\[\]]*\]", line) else ""


def _speakers(cues: Sequence[Cue]) -> set[str]:
    """The names that are labels. A lone "Remember:", or a "December:" in a sentence, is speech."""
    found = list(_candidates(cues))
    sure = {label.name for label in found if label.is_marked}
    stated = {cue.speaker for cue in cues if cue.speaker}
    if cues and cues[0].speaker:  # The file has a way of its own to name them.
        return sure | stated
    sure |= stated
    opening = Counter(label.name for label in found if label.opens_cue)
    if opening.total() >= max(LABELLED_SHARE * len(cues), 3) and max(opening.values()) > 1:
        sure |= {name for name, count in opening.items() if count > 1 or len(name.split()) < 4}
    likely = [
        label
        for label in found
        if is_name(label.name) and (label.opens_turn or opening[label.name] > 1)
    ]
    names = {label.name for label in likely}
    repeated = len(likely) >= 3 and (len(names) < len(likely) or all(map(str.isupper, names)))
    # A monologue has just the one label.
    opened = likely and likely[0].opens_file and not _is_plain_english(likely[0].name)
    return sure | names if sure or repeated or opened else sure


def _split(cue: Cue, names: set[str]) -> Iterator[Cue]:
    """A cue for each turn. They keep the whole cue's times, and so will share them."""
    speaker = cue.speaker
    lines: list[str] = []
    for line in cue.text.split("\n"):
        label = _LABEL.match(line := line.strip())
        name = label and (label["bracketed"] or label["numbered"] or label["name"])
        if label and name and (name in names or not label["name"]):
            yield Cue("\n".join(lines), cue.start, cue.end, speaker)
            speaker, lines, line = name, [], line[label.end() :]
        lines.append(line)
    yield Cue("\n".join(lines), cue.start, cue.end, speaker)


def _voices(cue: Cue) -> Iterator[Cue]:
    first, *rest = cue.text.split(VOICE)
    yield replace(cue, text=first) if rest else cue
    for name, text in zip(rest[::2], rest[1::2], strict=False):
        yield Cue(text, cue.start, cue.end, name)


def without_labels(cues: Sequence[Cue]) -> list[Cue]:
    """Moves every label from the text to `speaker`."""
    turns = [
        turn
        for cue in cues
        for voice in _voices(cue)
        for turn in _split(voice, set())
        if turn.text.strip() or turn.speaker
    ]
    names = _speakers(turns)
    return [part for turn in turns for part in _split(turn, names)] if names else turns
