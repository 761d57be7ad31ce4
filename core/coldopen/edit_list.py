"""The description of a trailer, from which its audio is rendered last."""

from bisect import bisect_left, bisect_right
from dataclasses import dataclass
from itertools import accumulate

from coldopen.analysis import Analysis
from coldopen.spans import Range, Span
from coldopen.transcript import Transcript, Utterance, Word

# What each clip adds to a trailer's length beyond its words: the room around them and the gap.
CLIP_OVERHEAD_SECONDS = 0.75
CONTEXT_WORDS = 10  # As many as are said in the sound that is read beside a cut.


@dataclass(frozen=True, slots=True)
class Clip(Utterance):
    """One continuous stretch of the episode, from any word to any other."""

    room: Span  # From the end of the word before the clip to the start of the word after it.
    sentences: tuple[int, int] = (0, 0)  # The analysis's sentences that hold its words.
    reason: str = ""
    score: float = 0.0
    numbers: Range | None = None  # Of its words in the analysis. None stands for all `sentences`.
    # The words on either side, which help to place its cuts while they fit its room.
    before: tuple[Word, ...] = ()
    after: tuple[Word, ...] = ()
    guessed: bool = False  # Its words' times were spread over a subtitle's cue.
    # Where the sound is cut. An editor may set either; rendering finds the rest near the words.
    cut_in: float | None = None
    cut_out: float | None = None
    joined: bool = False  # It follows the clip before with no pause, as after a struck word.
    language: str = ""  # Of its words, if known.

    @property
    def cut(self) -> Span:
        """The words' own times stand in for cuts that have not been found yet."""
        return Span(
            self.start if self.cut_in is None else self.cut_in,
            self.end if self.cut_out is None else self.cut_out,
        )


def first_words(analysis: Analysis) -> list[int]:
    """The number of each sentence's first word, and last the number of words in the episode."""
    return [0, *accumulate(len(sentence.words) for sentence in analysis.sentences)]


def clip_of_words(analysis: Analysis, words: Range, reason: str = "", score: float = 0.0) -> Clip:
    """The clip of a half-open range of words, which are numbered through the whole episode."""
    (first, stop), firsts = words, first_words(analysis)
    if not 0 <= first < stop <= firsts[-1]:
        raise IndexError(f"The episode has {firsts[-1]} words, not {first} to {stop}.")
    rows = bisect_right(firsts, first) - 1, bisect_left(firsts, stop)
    around = max(bisect_right(firsts, first - CONTEXT_WORDS) - 1, 0)
    beyond = bisect_left(firsts, stop + CONTEXT_WORDS)
    near = [word for s in analysis.sentences[around:beyond] for word in s.words]
    first, stop = first - firsts[around], stop - firsts[around]
    before = near[first - 1].end if first else 0.0
    after = near[stop].start if stop < len(near) else max(analysis.duration, near[-1].end)
    return Clip(
        words=tuple(near[first:stop]),
        room=Span(before, after),
        sentences=rows,
        reason=reason,
        score=round(score, 3),
        numbers=words,
        before=tuple(near[:first][-CONTEXT_WORDS:]),
        after=tuple(near[stop : stop + CONTEXT_WORDS]),
        guessed=analysis.timing == "cues",
        language=analysis.language,
    )


def word_range(clip: Clip, analysis: Analysis) -> Range:
    if clip.numbers:
        return clip.numbers
    firsts = first_words(analysis)
    return firsts[clip.sentences[0]], firsts[clip.sentences[1]]


def clip_of_sentences(
    analysis: Analysis, sentences: Range, reason: str = "", score: float = 0.0
) -> Clip:
    firsts = first_words(analysis)
    return clip_of_words(analysis, (firsts[sentences[0]], firsts[sentences[1]]), reason, score)


@dataclass(frozen=True, slots=True)
class EditList:
    clips: tuple[Clip, ...]  # In playing order, which need not be the episode's.
    runners_up: tuple[Clip, ...] = ()  # Best first.
    method: str = ""  # What chose the clips.
    review: tuple[str, ...] = ()  # Why a person should listen before publishing, if at all.
    warnings: tuple[str, ...] = ()

    @property
    def duration(self) -> float:
        """As planned. Rendering comes as near to it as natural pauses allow."""
        return sum(c.end - c.start + CLIP_OVERHEAD_SECONDS * (not c.joined) for c in self.clips)


@dataclass(frozen=True, slots=True)
class Trailer:
    """A rendered edit list."""

    edit: EditList
    captions: Transcript  # The trailer's words on its own timeline, with its length and language.
    warnings: tuple[str, ...]
    timings: dict[str, float]  # Seconds by stage.
    analysis_id: str  # Of the analysis whose sentences the clips count in.
