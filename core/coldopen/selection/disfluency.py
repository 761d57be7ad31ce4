"""What an editor takes out: the filler before a sentence, a retake, and an announcement."""

import re
from collections.abc import Sequence

import numpy as np

from coldopen.columns import Flags
from coldopen.text.terms import ngrams, terms
from coldopen.transcript import Word

# These are fillers wherever a pause follows them, and the next only before a comma.
_LINKS = {"and", "but", "um", "uh", "yeah", "äh", "ähm", "und", "euh", "eh"}
_ASIDES = {
    *("so", "well", "like", "okay", "ok", "right", "oh", "now", "yes", "anyway", "alright"),
    *("you know", "i mean", "all right", "ja", "genau", "bueno", "pues", "alors", "allora"),
}
_CLEAN_GAP_SECONDS = 0.06
_LEFT_WORDS = 4

_RETAKE_WORDS = 5
_RETAKE_SENTENCES = 4
_STUDIO_TALK = re.compile(
    r"\b(?:let me|let's|i'll|can i|can we|i'm gonna|i'm going to) (?:just )?"
    r"(?:(?:do|say|take|try|read) (?:that|this|it) (?:again|one more time)|start (?:over|again))"
    r"|\b(?:edit|cut) (?:that|this)(?: part| bit)? out\b|\bare we (?:recording|rolling)\b",
    re.IGNORECASE,
)
# A trailer has no break to come back from, no notes and no sponsor. The scorer misses these inside
# a sentence that is otherwise content.
_ANNOUNCEMENT = re.compile(
    r"\b(?:after (?:the|this)|(?:after|take) a (?:quick|short|brief)) break\b"
    r"|\b(?:we'll be right back|when we come back|after (?:this|these) messages?|stay with us)\b"
    r"|\b(?:show ?notes|(?:presented|brought to you) by)\b",
    re.IGNORECASE,
)


def announcements(sentences: Sequence[str]) -> Flags:
    return np.array([bool(_ANNOUNCEMENT.search(text)) for text in sentences])


def filler_words(words: Sequence[Word]) -> int:
    """How many words to drop from the start: fillers, up to their last clean place to cut."""
    dropped = at = 0
    while at < len(words) - _LEFT_WORDS:
        one, two = (" ".join(terms("".join(w.text for w in words[at : at + n]))) for n in (1, 2))
        at += 2 if two in _ASIDES else 1
        comma = words[at - 1].text.endswith(",")
        if not (one in _LINKS or (comma and {one, two} & _ASIDES)):
            break
        if comma or words[at].start - words[at - 1].end >= _CLEAN_GAP_SECONDS:
            dropped = at
    return dropped


def retakes(sentences: Sequence[str]) -> Flags:
    """Talk about the recording itself, and sentences that are mostly said again just after."""
    runs = [set(ngrams(terms(text), _RETAKE_WORDS)) for text in sentences]
    flags = np.array([bool(_STUDIO_TALK.search(text)) for text in sentences])
    flags[:-1] |= flags[1:]  # What is to be done again comes just before.
    for row, own in enumerate(runs):
        later = runs[row + 1 : row + 1 + _RETAKE_SENTENCES]
        flags[row] |= any(2 * len(own & other) > len(own) for other in later)
    return flags
