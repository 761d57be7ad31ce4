"""How an English word may be said, in the phones of the CMU Pronouncing Dictionary."""

import gzip
import re
import unicodedata
from functools import cache, lru_cache

from coldopen.weights import DICTIONARY_FILE

Phones = tuple[str, ...]

MOST_LETTERS = 60  # A corrected word may hold several. This limits the work for any text.
SMALL = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
POWERS = {"billion": 10**9, "million": 10**6, "thousand": 1000, "hundred": 100}
SIGNS = {"%": " percent ", "&": " and ", "+": " plus ", "@": " at "}
VOWELS = {"a": "AA", "e": "EH", "i": "IY", "o": "OW", "u": "UW", "y": "IY"}
# Any other letter names its own phone.
LETTER_SOUNDS = VOWELS | {"c": "K", "h": "HH", "j": "JH", "q": "K", "x": "K"}


@cache
def _dictionary() -> bytes:
    """A line for each word. So few are needed that searching is quicker than parsing."""
    return gzip.decompress(DICTIONARY_FILE.read_bytes())


def _listed(word: str) -> list[Phones]:
    text = _dictionary()
    start = text.find(f"\n{word}\t".encode()) + 1
    entries = text[start : text.find(b"\n", start)].decode().split("\t")[1:] if start else []
    return [tuple(entry.split()) for entry in entries]


def _sounded_out(word: str) -> Phones:
    """From the longest listed words in it, and else letter by letter."""
    for length in range(min(len(word), 10), 2, -1):
        if found := _listed(word[:length]):
            return found[0] + _sounded_out(word[length:])
    if not word:
        return ()
    return LETTER_SOUNDS.get(word[0], word[0].upper()), *_sounded_out(word.lstrip(word[0]))


def _cardinal(number: int) -> str:
    if number < 20:
        return SMALL[number]
    name, size = next(((n, size) for n, size in POWERS.items() if number >= size), ("", 10))
    count, rest = divmod(number, size)
    return (f"{_cardinal(count)} {name}" if name else TENS[count - 2]) + (
        f" {_cardinal(rest)}" if rest else ""
    )


def _in_pairs(number: int) -> str:
    """As years are read."""
    first, rest = divmod(number, 100)
    if not 1 <= first < 100 or not rest:
        return f"{_cardinal(first)} hundred" if 10 < first < 100 else _cardinal(number)
    return f"{_cardinal(first)} {'oh ' * (rest < 10)}{_cardinal(rest)}"


def _said(text: str, spell_capitals: bool) -> Phones:
    phones: Phones = ()
    for part in re.findall(r"[A-Z]+(?![a-z'])|[A-Za-z][a-z']*", text):
        if spell_capitals and part.isupper() and part.isalpha():
            phones += sum((_listed(letter)[-1] for letter in part.lower()), ())
        else:
            word = part.lower()
            phones += next(iter(_listed(word)), ()) or _sounded_out(word.replace("'", ""))
    return phones


@lru_cache(maxsize=2048)
def pronunciations(word: str) -> tuple[Phones, ...]:
    """The usual one first. There are none for a word without Latin letters or digits."""
    text = unicodedata.normalize("NFKD", word.replace("’", "'")).encode("ascii", "ignore").decode()
    text = text.strip(" .,;:!?\"'()[]-")[:MOST_LETTERS]
    found = _listed(text.lower()) if re.fullmatch(r"[A-Za-z'-]+", text) else []
    if found and not text.isupper():
        return tuple(found)
    text = re.sub(r"(?<=\d),(?=\d)", "", text).translate(str.maketrans(SIGNS))
    text = re.sub(r"\$([\d.]+)", r"\1 dollars ", text)
    text = re.sub(r"(?<=\d)\.(?=\d)", " point ", text)
    text = re.sub(r"(?<=[a-z]{2})\.(?=[a-z])", " dot ", text)
    parts = re.split(r"(\d{1,12})", text)
    for read in (_in_pairs, _cardinal):
        spelled = " ".join(read(int(part)) if part.isdigit() else part for part in parts)
        found += [_said(spelled, capitals) for capitals in (True, False)]
    return tuple(filter(None, dict.fromkeys(found)))
