"""English words with a rough part of speech, one letter each, so that a phrase is a pattern."""

import re
from dataclasses import dataclass
from typing import Self

from coldopen.text.english import EMPTY_WORDS, UNLISTED, Lexicon, word_set

# Noun, proper noun, adjective, gerund, past participle, number, verb.
CONTENT_TAGS = "NPJGDCV"
# Adverb, article, "of", link, "and", question word, auxiliary, "'s", pointer, other, punctuation.
TAGS = f"{CONTENT_TAGS}RTOLAWBSUX."

_TOKEN = re.compile(r"\$?[^\W_]+(?:(?:[-&/]|\.(?![A-Z][a-z])|,(?=\d)|'(?!s\b))[^\W_]+)*%?|'s\b|\S")
_CLOSED = {
    "T": "a an the",
    "O": "of",
    "L": "in on for with from into as versus vs to without",
    "A": "and or",
    "W": "how why what",
    "B": "is are was were do does did can should will would could",
    "S": "'s",
    # These point at something that a title cannot show, or are the talk's own noise.
    "U": """i me my i'm i've i'd i'll he him his she her it its they them their they're this that
    these those there here um uh like kind sort yeah okay know mean think say said thing things
    stuff guy guys lot bit so just actually really podcast episode episodes listeners question""",
    # Praise, counting and the time of speaking say nothing of a subject.
    "X": """next first third last different real amazing interesting fascinating great good nice
    cool awesome wonderful little whole certain particular specific various multiple additional big
    type types sorts kinds number half dollars pounds tons times days weeks months years tomorrow
    yesterday tonight people folks using including called happening talking according
    amount ton term terms word heaps chunk actual entire overall unquote mr mrs ms dr""",
}
_CLOSED_TAGS = {word: tag for tag, words in _CLOSED.items() for word in word_set(words)}
_BEFORE_VERBS = word_set("""
i we you they he she who can could will would should might must don't didn't doesn't can't won't
i'll we'll you'll i'd
""")
_BEFORE_PROGRESSIVES = ("'m", "'re", "been", "being")
_SUFFIX_TAGS = {"ly": "R", "ed": "D", "ng": "G", "us": "J"}
_STEM_LETTERS = 6


def tokens(text: str) -> list[str]:
    return _TOKEN.findall(text.replace("’", "'"))


def stem(word: str) -> str:
    return word.lower().removesuffix("s")[:_STEM_LETTERS]


@dataclass(frozen=True, slots=True)
class Tagged:
    words: list[str]
    tags: str

    @classmethod
    def of(cls, sentence: str, lexicon: Lexicon) -> Self:
        words, tags, before = tokens(sentence), ".", "."
        for word in words:
            lower = word.lower()
            tag = _tag(word, lower, before in '.?!:"“', lexicon)
            if tag == "V" and tags[-1] in "TJO":
                tag = "N"
            elif _is_verb(tag, tags[-1], before):
                tag = "V"
            tags, before = tags + tag, lower
        return cls(words, tags[1:])


def _is_verb(tag: str, tag_before: str, before: str) -> bool:
    if tag == "D":
        return tag_before not in "TJOL"  # "The stolen car", but "had stolen cars".
    if tag == "G":
        return tag_before in "BS" or before.endswith(_BEFORE_PROGRESSIVES)
    return tag in "NJ" and before in _BEFORE_VERBS


def _tag(word: str, lower: str, opens: bool, lexicon: Lexicon) -> str:
    if len(word) > 1 and word.isupper() and word.isalpha() and word != "OK":  # "US", "IT".
        return "P"
    if lower in _CLOSED_TAGS:
        return _CLOSED_TAGS[lower]
    if not word[-1].isalnum() and len(word) == 1:
        return "."
    if lower in EMPTY_WORDS or "'" in lower[-3:]:
        return "X"
    if not word[0].isalpha():
        return "C"
    listed = lexicon.get(lower, UNLISTED).tag
    if word[opens and bool(listed) :] != lower[opens and bool(listed) :]:
        return "P"
    return listed or _SUFFIX_TAGS.get(lower[-2:], "N")
