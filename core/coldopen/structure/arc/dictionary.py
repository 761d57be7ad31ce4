"""Which words count towards each part of the arc: the open lists, or a LIWC `.dic` file."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from coldopen.errors import BadInputError
from coldopen.formats.decoding import decode
from coldopen.text import word_lists

# A part takes the category of its own name, or else all of LIWC's categories that make it up.
# A category goes by several names in LIWC's editions.
_CATEGORIES = {
    "staging": ("staging", ["article", "prep|preps"]),
    "plot_progression": (
        "plot_?prog(ression)?",
        ["pronoun", "auxverb", "negate", "conj", "adverb"],
    ),
    "cognitive_tension": ("cog(nitive)?_?tension", ["cogproc|cogmech"]),
}
# LIWC 2007 makes a category depend on a neighbouring word: "(02 134)125/464", "<of>131/125".
_CONDITION = re.compile(r"[(<][^)>]*[)>]\d+/?")


@dataclass(frozen=True, slots=True)
class WordList:
    whole: frozenset[str]
    stems: tuple[str, ...]

    @classmethod
    def of(cls, entries: Iterable[str]) -> "WordList":
        unique = frozenset(entries)
        return cls(unique, tuple(entry[:-1] for entry in unique if entry.endswith("*")))

    def __contains__(self, word: str) -> bool:
        return word in self.whole or word.startswith(self.stems)


@dataclass(frozen=True, slots=True)
class Dictionary:
    name: str  # "open" or "own".
    parts: dict[str, WordList]


def load_dictionary(path: Path | None) -> Dictionary:
    if path is None:
        lists = (word_lists.STAGING, word_lists.PLOT_PROGRESSION, word_lists.COGNITIVE_TENSION)
        parts = (WordList.of(entries.split()) for entries in lists)
        return Dictionary("open", dict(zip(_CATEGORIES, parts, strict=True)))
    try:
        text = decode(path.read_bytes())
    except OSError as error:
        raise BadInputError(f"The arc dictionary cannot be read: {error.strerror}.") from error
    categories = _categories(text)
    return Dictionary("own", {part: _part(part, categories) for part in _CATEGORIES})


def _categories(text: str) -> dict[str, list[str]]:
    sections = re.split(r"^\ufeff?\s*?%[ \t]*$", "\n".join(text.splitlines()), flags=re.MULTILINE)
    if len(sections) != 3:
        raise BadInputError(
            "The arc dictionary is not in LIWC's .dic format, which lists its categories "
            "between two lines of % and then its words."
        )
    headings = re.findall(r"^\s*0*(\d+)[ \t]+([^(\t\n]+)", sections[1].lower(), re.MULTILINE)
    entries: dict[str, list[str]] = {number: [] for number, _ in headings}
    for line in sections[2].lower().replace("’", "'").splitlines():
        # The second field of a phrase, such as "kind of", is no number. Phrases are left out.
        entry, *numbers = _CONDITION.sub("", line).split() or [""]
        if all(map(str.isdecimal, numbers)):
            for number in numbers:
                entries.get(number.lstrip("0"), []).append(entry)
    return {"_".join(name.split()): entries[number] for number, name in headings}


def _part(part: str, categories: dict[str, list[str]]) -> WordList:
    def entries(pattern: str) -> list[str]:
        return [
            e for name, found in categories.items() if re.fullmatch(pattern, name) for e in found
        ]

    own, components = _CATEGORIES[part]
    if whole := entries(own):
        return WordList.of(whole)
    if missing := [name.partition("|")[0] for name in components if not entries(name)]:
        raise BadInputError(
            f"The arc dictionary has no words in a category {part}, nor in {', '.join(missing)}."
        )
    return WordList.of(entries("|".join(components)))
