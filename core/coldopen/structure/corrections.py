"""What a person has put right in an episode's words, chapters, ads and title.

Each correction names a time, never a word's or sentence's number, so it outlasts a new analysis.
"""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise

from coldopen.analysis import Analysis, Sentence
from coldopen.edit_list import Clip, Trailer, word_range
from coldopen.spans import Span
from coldopen.structure.chapters.outline import Chapter
from coldopen.structure.stories import is_promo
from coldopen.transcript import Transcript, Word


@dataclass(frozen=True, slots=True)
class Rewording:
    start: float
    end: float
    text: str  # For all the words between these times. Empty where nothing was said.


@dataclass(frozen=True, slots=True)
class ChapterMark:
    start: float
    title: str


@dataclass(frozen=True, slots=True)
class Corrections:
    words: tuple[Rewording, ...] = ()  # Oldest first.
    # Either stands in for all that the models found. None leaves it to them.
    chapters: tuple[ChapterMark, ...] | None = None
    ads: tuple[Span, ...] | None = None
    title: str | None = None

    def with_words(self, new: Sequence[Rewording]) -> "Corrections":
        def is_replaced(old: Rewording) -> bool:
            return any(each.start <= old.start and old.end <= each.end for each in new)

        return replace(self, words=(*(old for old in self.words if not is_replaced(old)), *new))


NONE = Corrections()


def _middle(said: Word | Sentence) -> float:
    return (said.start + said.end) / 2


def said_between(words: Sequence[Word], start: float, end: float) -> range:
    """The words whose middles lie there or, as another model times them, the one that covers it."""
    first, stop = bisect_left(words, start, key=_middle), bisect_right(words, end, key=_middle)
    if first < stop:
        return range(first, stop)
    near = range(max(first - 1, 0), min(first + 1, len(words)))
    covering = [n for n in near if words[n].start <= (start + end) / 2 <= words[n].end]
    return range(covering[0], covering[0] + 1) if covering else range(0)


def correct_words(words: Sequence[Word], corrections: Corrections) -> list[Word]:
    """As many words as before, so that their numbers hold. One may now say several, or nothing."""
    corrected = list(words)
    for rewording in corrections.words:
        numbers = said_between(words, rewording.start, rewording.end)
        tokens = rewording.text.split(maxsplit=max(len(numbers) - 1, 0))
        for place, number in enumerate(numbers):
            # Scripts without spaces have none before a word.
            before = words[number].text
            spaced = place or before[:1].isspace() or not before
            text = " " * bool(spaced) + tokens[place] if place < len(tokens) else ""
            corrected[number] = replace(words[number], text=text, confidence=1.0)
    return corrected


def correct_transcript(transcript: Transcript, corrections: Corrections) -> Transcript:
    words = correct_words(transcript.words, corrections)
    return replace(transcript, words=tuple(word for word in words if word.text))


def correct_analysis(analysis: Analysis, corrections: Corrections) -> Analysis:
    sentences, ads = analysis.sentences, corrections.ads
    if corrections.words:
        words = iter(correct_words([w for s in sentences for w in s.words], corrections))
        sentences = tuple(replace(s, words=tuple(islice(words, len(s.words)))) for s in sentences)

    def judged(sentence: Sentence) -> Sentence:
        promo = any(ad.start <= _middle(sentence) <= ad.end for ad in ads or ())
        if not promo and not is_promo(sentence):
            return sentence
        return replace(sentence, scores=replace(sentence.scores, promo=float(promo)))

    return replace(analysis, sentences=sentences if ads is None else tuple(map(judged, sentences)))


def correct_trailer(trailer: Trailer, corrections: Corrections, analysis: Analysis) -> Trailer:
    """Its clips' text and its captions. The analysis is the corrected one."""
    if not corrections.words:
        return trailer
    said = [word for sentence in analysis.sentences for word in sentence.words]
    touched = {n for each in corrections.words for n in said_between(said, each.start, each.end)}

    def corrected(clip: Clip) -> Clip:
        numbers = range(len(said))[slice(*word_range(clip, analysis))]
        own = list(zip(clip.words, numbers, strict=False))
        # They are the analysis's own words unless the clip was transcribed again.
        same = analysis.timing == "cues" or all(w.start == said[n].start for w, n in own)
        if not same or len(own) < len(clip.words):
            return replace(clip, words=tuple(correct_words(clip.words, corrections)))
        words = (replace(word, text=said[n].text) if n in touched else word for word, n in own)
        return replace(clip, words=tuple(words))

    edit = trailer.edit
    clips, runners_up = (tuple(map(corrected, each)) for each in (edit.clips, edit.runners_up))
    captions = follow_text(trailer.captions.words, edit.clips, clips)
    return replace(
        trailer,
        edit=replace(edit, clips=clips, runners_up=runners_up),
        captions=replace(trailer.captions, words=captions),
    )


def follow_text(
    captions: Sequence[Word], clips: Sequence[Clip], changed: Sequence[Clip]
) -> tuple[Word, ...]:
    """The captions of the clips, with the text of each word that has changed."""
    before, after = ([word for clip in each for word in clip.words] for each in (clips, changed))
    return tuple(
        caption if old.text == new.text else replace(caption, text=new.text)
        for caption, old, new in zip(captions, before, after, strict=True)
    )


def marked_chapters(analysis: Analysis, marks: Sequence[ChapterMark]) -> list[Chapter]:
    times = [*(mark.start for mark in marks), max(analysis.duration, analysis.sentences[-1].end)]
    rows = [bisect_left(analysis.sentences, time, key=_middle) for time in (*times[:-1], math.inf)]
    return [
        Chapter(sentences, start, end, mark.title)
        for mark, sentences, (start, end) in zip(
            marks, pairwise(rows), pairwise(times), strict=True
        )
    ]
