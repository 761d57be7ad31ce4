"""The names that an episode is likely to say, as hints for speech recognition."""

import re
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

MAX_NAME_WORDS = 4
MAX_HINT_CHARACTERS = 150
_SEPARATOR = re.compile(r"[,;\n\r，、；]")
_ADDRESS = re.compile(r"\S*(?:://|@|www\.)\S*")
_SENTENCE_END = re.compile(r"(?<=[\w)\"”]{3}[.!?])\s|[\n\r]")
_TOKEN = re.compile(r"\w+(?:[-'’.&]\w+)*|[^\w\s]")
_POSSESSIVE = re.compile(r"['’]s$")


def listed(vocabulary: str | None) -> list[str]:
    """The entries of a list with commas or line breaks between them."""
    entries = (" ".join(entry.split()) for entry in _SEPARATOR.split(vocabulary or ""))
    return [*dict.fromkeys(filter(None, entries))]


def hints(vocabulary: str | None, title: str, notes: str | None) -> list[str]:
    """The vocabulary, the title, and the notes' names, the most often named first."""
    found = [*listed(vocabulary), *listed(title[:MAX_HINT_CHARACTERS])]
    for name, _ in Counter(_names(notes or "")).most_common():
        if not any(name.casefold() in known.casefold() for known in found):
            found.append(name)
    return found


def _is_capitalised(token: str) -> bool:
    return len(token) > 1 and any(letter.isupper() for letter in token)


def _names(text: str) -> Iterator[str]:
    for sentence in _SENTENCE_END.split(_ADDRESS.sub("\n", text)):
        for place, (capitalised, run) in enumerate(
            groupby(_TOKEN.findall(sentence), _is_capitalised)
        ):
            words = [*run]
            # Any word has a capital at the start of a sentence, and every word in a heading.
            opens = not place and len(words) == 1 and words[0][1:].islower()
            if capitalised and not opens and len(words) <= MAX_NAME_WORDS:
                yield _POSSESSIVE.sub("", " ".join(words))
