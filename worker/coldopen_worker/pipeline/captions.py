"""Transcribes the chosen clips again, more carefully, since their words become the captions.

Only the words' text changes. Their number and times stay, so the cuts and an editor's word numbers
hold, and the sound can be rendered meanwhile.
"""

import math
from collections.abc import Callable, Sequence, Set
from dataclasses import replace
from difflib import SequenceMatcher
from statistics import fmean
from typing import TYPE_CHECKING

from coldopen.analysis import Analysis, Sentence
from coldopen.audio.decode import read_speech
from coldopen.audio.reader import Audio
from coldopen.cache import key
from coldopen.edit_list import Clip
from coldopen.progress import Progress
from coldopen.spans import Span, merge
from coldopen.storage import Files
from coldopen.structure.corrections import Corrections, correct_words, follow_text
from coldopen.text.scripts import in_script
from coldopen.transcript import Utterance, Word
from coldopen_models.speech.recognizer import Recognizer

if TYPE_CHECKING:
    from coldopen_models.speech.windows import Window

MARGIN_SECONDS = 0.3
LEAST_LIKENESS = 0.5  # Below this, the second hearing is not of the same speech.
MOST_LOST_WORDS = 3  # A longer run that only the first hearing has was skipped by the second.
DOUBTED = 0.5  # A word that only one hearing has needs more confidence than this.


def hear_again(
    audio: Audio,
    clips: Sequence[Clip],
    recognizer: Recognizer,
    language: str,
    names: Sequence[str],
    files: Files,
    progress: Progress,
) -> Callable[[], list[tuple[Word, ...]]]:
    """Starts the work, and returns what waits for the words that are heard in each clip."""
    spans = [_span(clip) for clip in clips]
    method = recognizer.clip_name(language), language, names
    paths = {span: f"clip-{key(method, span)}.json" for span in spans}
    heard = {span: files.load(path, Utterance) for span, path in paths.items()}
    batches = []
    if missing := sorted(span for span in paths if heard[span] is None):
        decoder = recognizer.clip_decoder(language, names, progress)
        windows = _windows(audio, missing, recognizer)
        most, at_once = decoder.batching
        size = min(math.ceil(len(windows) / at_once), most) or 1
        careful = recognizer.hears_clips_itself(language)
        earlier = sorted((word for clip in clips for word in clip.words), key=lambda w: w.start)
        batches = [
            decoder.hear(windows[at : at + size], careful=careful, earlier=earlier)
            for at in range(0, len(windows), size)
        ]

    def finish() -> list[tuple[Word, ...]]:
        words = [word for batch in batches for word in batch.result()]
        for span in missing:
            own = (w for w in words if span.start <= (w.start + w.end) / 2 <= span.end)
            heard[span] = Utterance(tuple(own))
            files.save(paths[span], heard[span])
        return [(heard[span] or Utterance(())).words for span in spans]

    return finish


def recaptioned(
    clips: Sequence[Clip],
    captions: Sequence[Word],
    heard: Sequence[Sequence[Word]],
    names: Sequence[str],
    script: str | None,
    corrections: Corrections,
) -> tuple[tuple[Clip, ...], tuple[Word, ...]]:
    """The rendered clips and their captions in the better words. A person's still come first."""
    worded = (
        reworded(c.words, in_script(h, script), names) for c, h in zip(clips, heard, strict=True)
    )
    better = tuple(
        replace(clip, words=tuple(correct_words(words, corrections)))
        for clip, words in zip(clips, worded, strict=True)
    )
    return better, follow_text(captions, clips, better)


def with_words_of(clips: Sequence[Clip], analysis: Analysis) -> Analysis:
    """The analysis, saying what those clips of it now say."""
    texts = {(word.start, word.end): word.text for clip in clips for word in clip.words}

    def worded(sentence: Sentence) -> Sentence:
        words = (replace(w, text=texts.get((w.start, w.end), w.text)) for w in sentence.words)
        return replace(sentence, words=tuple(words))

    return replace(analysis, sentences=tuple(map(worded, analysis.sentences)))


def _span(clip: Clip) -> Span:
    return Span(max(clip.start - MARGIN_SECONDS, 0), clip.end + MARGIN_SECONDS)


def _windows(audio: Audio, spans: Sequence[Span], recognizer: Recognizer) -> list["Window"]:
    """Clips share windows, which cost the same however little is in them."""
    from coldopen_models.speech.windows import FRAME_SECONDS, pack

    aligned = merge(Span(s.start // FRAME_SECONDS * FRAME_SECONDS, s.end) for s in spans)
    frames = (
        frame
        for span, samples in zip(aligned, read_speech(audio, aligned), strict=True)
        for frame in recognizer.voice.frames(samples, round(span.start / FRAME_SECONDS))
    )
    return list(pack(frames))


def _letters(word: Word) -> str:
    return "".join(filter(str.isalnum, word.text.casefold()))


def _outweighs(second: Sequence[Word], first: Sequence[Word], named: Set[str]) -> bool:
    """The larger model mishears too, so the surer of the two is believed. A name always is."""
    if any(_bare(word) in named for word in second):
        return True
    return fmean(word.confidence for word in second) >= fmean(word.confidence for word in first)


def _bare(word: Word) -> str:
    return word.text.strip(" .,?!").removesuffix("'s")


def reworded(
    first: Sequence[Word], second: Sequence[Word], names: Sequence[str] = ()
) -> tuple[Word, ...]:
    """The first hearing's words with the second's text. One may now say several, or nothing."""
    old, new = ([*map(_letters, words)] for words in (first, second))
    if SequenceMatcher(None, "".join(old), "".join(new), False).ratio() < LEAST_LIKENESS:
        return tuple(first)
    texts, last = [word.text for word in first], len(first) - 1
    named = {word for name in names for word in name.split() if not word.islower()}
    for kind, start, stop, begin, end in SequenceMatcher(None, old, new, False).get_opcodes():
        said, lost = list(second[begin:end]), stop - start - (end - begin)
        # The margins may hold parts of the words outside the clip.
        if start == 0:
            said = [w for w in said if w.end > first[0].start] if lost < 0 else said
        if stop > last:
            said = [w for w in said if w.start < first[last].end] if lost < 0 else said
        if kind == "equal":
            # Sentences stay as first heard, since the second hearing's windows break within them.
            for place, word in enumerate(said, start):
                if _bare(word) in named:
                    texts[place] = word.text
        elif kind == "insert":
            if 0 < start <= last and min(word.confidence for word in said or first) > DOUBTED:
                texts[start - 1] += "".join(word.text for word in said)
        elif kind == "delete":
            doubted = max(word.confidence for word in first[start:stop]) <= DOUBTED
            if doubted and start and stop <= last and lost <= MOST_LOST_WORDS:
                texts[start:stop] = [""] * lost
        elif said and lost <= MOST_LOST_WORDS and _outweighs(said, first[start:stop], named):
            texts[start:stop] = [""] * (stop - start)
            for place, word in enumerate(said):
                texts[start + place * (stop - start) // len(said)] += word.text
    # Among other clips, one may lose its opening capital or its closing stop.
    for edge in (0, last):
        if _letters(replace(first[edge], text=texts[edge])) == old[edge]:
            texts[edge] = first[edge].text
    return tuple(replace(word, text=text) for word, text in zip(first, texts, strict=True))
