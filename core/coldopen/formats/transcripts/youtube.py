"""What is copied along with the transcript on YouTube's page, and was never said."""

import re
from itertools import pairwise

MAX_CHAPTER_CHARACTERS = 120

# The names of an hour, a minute and a second in the page's language: of one, and of several.
_UNITS = (
    ("hour|minute|second", "hours|minutes|seconds"),
    ("hora|minuto|segundo", "horas|minutos|segundos"),
    ("heure|minute|seconde", "heures|minutes|secondes?"),
    ("Stunde|Minute|Sekunde", "Stunden|Minuten|Sekunden"),
    ("時間|分|秒", "時間|分|秒"),
)
_CLOCK = r"(?:\d\d?:)?\d\d?:\d\d"
_AMOUNTS = [rf"(?:1 (?:{one})|\d\d? (?:{several}))" for one, several in _UNITS]
_LENGTHS = [rf"{amount}(?:(?:,| y| e| et| und)? {amount}){{0,2}}" for amount in _AMOUNTS]
_READ_ALOUD = [re.compile(rf"(?m)^({_CLOCK})({length}|\n{length}$)") for length in _LENGTHS]
_TIME = re.compile(rf"{_CLOCK}(?![\d:.,;])")
_START = re.compile(r"^0:00(?=\S)", re.MULTILINE)  # It may have no reading.
_NUMBERED = re.compile(r"[# ]*[^\W\d]+ \d{1,3}: ")


def without_spoken_times(text: str) -> str:
    """Each time is followed by its reading for screen readers: "1:021 minute, 2 seconds"."""

    def bare(found: re.Match[str]) -> str:
        shown, read = (
            [number for number in map(int, re.findall(r"\d+", part)) if number]
            for part in found.groups()
        )
        return found[1] + "\n" if shown == read else found[0]

    cleaned = min((pattern.sub(bare, text) for pattern in _READ_ALOUD), key=len)
    return text if cleaned == text else _START.sub("0:00\n", cleaned)


def _is_heading(line: str) -> bool:
    if _NUMBERED.match(line):
        return True
    return len(line) <= MAX_CHAPTER_CHARACTERS and not line.endswith((*".,;:。，、",))


def without_chapters(text: str) -> tuple[str, list[str]]:
    """Also gives their titles. A caption has one line, so a second is the next chapter's title."""
    lines = [line for line in text.split("\n") if line]
    places = [place for place, line in enumerate(lines) if _TIME.match(line)]
    if len(places) < 2 or not lines[places[0]].startswith("0:"):
        return text, []
    titles = []
    for place, following in pairwise(places):
        size = following - place - bool(_TIME.fullmatch(lines[place]))
        if size > 2:
            return text, []
        titles += [following - 1] * (size == 2)
    has_first = places[0] > 0 and _is_heading(lines[places[0] - 1])
    unnumbered = [lines[place] for place in titles if not _NUMBERED.match(lines[place])]
    likely = [line for line in unnumbered if _is_heading(line) and not line[0].islower()]
    captions_a_chapter = 2 if has_first else 5
    if (
        not titles
        or len(likely) < 0.75 * len(unnumbered)
        or (unnumbered and captions_a_chapter * len(titles) > len(places) - 1)
    ):
        return text, []
    titles = [places[0] - 1] * has_first + titles
    dropped = set(titles)
    kept = (line for place, line in enumerate(lines) if place not in dropped)
    return "\n".join(kept), [lines[place] for place in titles]
