"""What was said, word by word, and when."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

# Word times are measured ("words"), spread over the cues of a subtitle file ("cues"), or made up
# at a steady pace because the text has no audio ("none").
Timing = Literal["words", "cues", "none"]


@dataclass(frozen=True, slots=True)
class Word:
    """`text` begins with the space before the word, if any, so that every script joins alike."""

    text: str
    start: float
    end: float
    confidence: float = 1.0
    # As a given transcript names them. Stored only if known: caches go by the JSON.
    speaker: str | None = field(default=None, metadata={"exclude_if": lambda name: name is None})


def shifted(words: Iterable[Word], by: float) -> list[Word]:
    return [replace(w, start=round(w.start + by, 3), end=round(w.end + by, 3)) for w in words]


def text_of(words: Iterable[Word]) -> str:
    return "".join(word.text for word in words).strip()


@dataclass(frozen=True, slots=True)
class Utterance:
    """One or more words in a row."""

    words: tuple[Word, ...]

    @property
    def text(self) -> str:
        return text_of(self.words)

    @property
    def start(self) -> float:
        return self.words[0].start

    @property
    def end(self) -> float:
        return self.words[-1].end


@dataclass(frozen=True, slots=True)
class Transcript:
    words: tuple[Word, ...]
    language: str  # A lower-case code as Whisper uses them, such as "en".
    duration: float  # Seconds of the episode that the words cover, silence included.
    timing: Timing = "words"
    complete: bool = True  # False when only the opening was transcribed.
    warnings: tuple[str, ...] = ()
