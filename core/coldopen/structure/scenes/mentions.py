"""What a narrator's own words say of each sentence: who is there, when and where."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from coldopen.structure.scenes.english import PAST, SAID, TITLE, cue

_QUOTE = re.compile(r"[\"“”„«»「」]")
_MAX_SPEECH_SENTENCES = 12  # A quotation mark that is never closed must not hide the rest.
_CAPITAL = r"[A-ZÀ-Þ][a-zà-ÿ]+(?:-?[A-Z][a-z]+)?"
_NAME = re.compile(rf"\b(?:{TITLE}\.? )?{_CAPITAL}(?: {_CAPITAL})*\b(?!'(?:ll|m|re|ve|t)\b)")
_LOCATING = re.compile(
    r"\b(?:in|at|near|into|reached|miles from"
    r"|(?:went|going|go|came|moved|flew|drove|back|trip) to) (?:the )?$"
)
_SPEAKING = re.compile(rf"\b{SAID} $")
_ACTING = re.compile(rf",? (?:{SAID}|who|and I)\b| (?!was\b|were\b){PAST}\b")
_NARRATOR = re.compile(r"\bI\b")
_MAX_CHARACTERS = 4


def narration(texts: Sequence[str]) -> list[str]:
    """Each sentence with its quoted speech blanked, since a speaker may talk of anywhere."""
    told, left = [], 0
    for text in texts:
        kept, start = list(text), 0
        for mark in _QUOTE.finditer(text):
            before, after = text[mark.start() - 1 : mark.start()], text[mark.end() : mark.end() + 1]
            if left:
                kept[start : mark.end()] = "_" * (mark.end() - start)
            opens = mark[0] in "„«「" or (before in " (—-" and after not in " ")
            start, left = mark.start(), _MAX_SPEECH_SENTENCES * opens
        if left:
            kept[start:] = "_" * (len(text) - start)
            left -= 1
        told.append(re.sub("_+", "_", "".join(kept)).replace("’", "'"))
    return told


@dataclass(frozen=True)
class Mentions:
    people: tuple[str, ...]
    places: tuple[str, ...]


def mentions(told: Sequence[str]) -> list[Mentions]:
    """A name is a person's or a place's by how the whole text uses it."""
    common = {word for text in told for word in re.findall(r"\b[a-z]+", text)}
    names = [list(_names(text, common)) for text in told]
    votes: Counter[str] = Counter()
    inside = set()
    for text, found in zip(told, names, strict=True):
        for name, start in found:
            before = text[max(0, start - 20) : start]
            titled = " " in name and re.match(rf"{TITLE}\b", name)
            acts = titled or _SPEAKING.search(before) or _ACTING.match(text, start + len(name))
            owns = text.startswith("'s", start + len(name))  # "At Ebenezer's door".
            votes[name] += -1 if _LOCATING.search(before) and not (titled or owns) else bool(acts)
            if acts or re.search(r"\w,? $", before):  # Any word has a capital at the start.
                inside.add(name)
    return [
        Mentions(
            people=(
                *(name for name, _ in found if name in inside and votes[name] > 0),
                *(role[0] for role in cue("role").finditer(text)),
                *_NARRATOR.findall(text),
            ),
            places=(
                *(place["found"] for place in cue("place").finditer(text)),
                *(name for name, _ in found if votes[name] < 0),
            ),
        )
        for text, found in zip(told, names, strict=True)
    ]


def _names(text: str, common: set[str]) -> Iterator[tuple[str, int]]:
    for match in _NAME.finditer(text):
        name, opening = match[0], not re.search(r"\w,? $", text[: match.start()][-3:])
        first, _, rest = name.partition(" ")
        if (opening and first.lower() in common and not re.match(TITLE, first)) or cue(
            "function"
        ).fullmatch(first):
            name = rest
        if name and not cue("time").fullmatch(f"in {name}") and not re.fullmatch(TITLE, name):
            yield name, match.end() - len(name)


def head(phrase: str) -> str:
    """What "Mr. Holmes" and "Holmes", or "a dark room" and "the room", have in common."""
    return phrase.lower().rsplit(maxsplit=1)[-1]


def main_characters(said: Sequence[Mentions]) -> tuple[str, ...]:
    people = [person for sentence in said for person in sentence.people]
    wording = {head(person): person for person in reversed(people)}
    counts = Counter(map(head, people)).most_common(_MAX_CHARACTERS)
    # Measured against the second, because a narrator's "I" outnumbers everyone.
    return tuple(wording[key] for key, count in counts if 3 * count >= counts[:2][-1][1])
