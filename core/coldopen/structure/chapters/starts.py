"""Where chapters start. `coldopen train --part chapters` fits the network."""

from collections.abc import Sequence

import numpy as np

from coldopen.analysis import Sentence
from coldopen.columns import Columns, Numbers
from coldopen.structure.chapters.network import start_logits
from coldopen.structure.stories import skippable_ads, without_ads
from coldopen.weights import CHAPTERS_FOLDER

USUAL_SECONDS = 200  # Between the training shows' own: most have chapters of 160 to 280 s.
MIN_SECONDS = 60
_SLIVER_SECONDS = 10  # Less talk than this between two ads, or at an end, is no chapter.
_AMPLE_SECONDS = 400  # Up to here, a start gains by its distance from the others.
MAX_CHAPTERS = 255  # What ID3's table of contents holds.
_SUPPORT_SECONDS = 30
_SUPPORT_SENTENCES = 30
_OWN_CHANCE_POWER = 0.2
# Training transcripts have no pauses, so these are not fitted: a sting or a silence adds log odds.
_ORDINARY_PAUSE_SECONDS = 1.5
_PAUSE_ODDS_PER_SECOND = 0.5
_MAX_PAUSE_ODDS = 2.0


def chapter_starts(sentences: Sequence[Sentence], language: str) -> list[int]:
    """The index of each chapter's first sentence, rising from 0."""
    if len(sentences) < 2:
        return [0] * len(sentences)
    columns = Columns(sentences)
    cues = start_logits(columns.texts, language, CHAPTERS_FOLDER)
    return starts_by_logits(sentences, (cues + columns.logits("boundary")) / 2)


def starts_by_logits(sentences: Sequence[Sentence], logits: Numbers) -> list[int]:
    """Each advertisement is a chapter. Then come the likeliest starts that keep their distance.

    Creators agree on where a subject changes far more than on how many changes deserve a chapter,
    so the length of the episode sets the number.
    """
    times = np.array([*(sentence.start for sentence in sentences), sentences[-1].end])
    room = np.minimum(times - times[0], times[-1] - times)  # To the nearest edge of a chapter.
    starts = [0]

    def add(index: int) -> None:
        starts.append(index)
        np.minimum(room, abs(times - times[index]), out=room)

    free = np.ones(len(sentences), np.bool_)
    for first, stop in skippable_ads(sentences):
        free[first:stop] = False
        for edge in (first, stop):
            if room[edge] >= _SLIVER_SECONDS and len(starts) < MAX_CHAPTERS:
                add(edge)
    support = _support(sentences, logits) * free
    wanted = round(np.diff(times)[free].sum() / USUAL_SECONDS) - 1
    for _ in range(min(wanted, MAX_CHAPTERS - len(starts))):
        worth = support * (room[:-1] >= MIN_SECONDS) * room[:-1].clip(max=_AMPLE_SECONDS)
        if worth.any():
            add(int(worth.argmax()))
    return sorted(starts)


def is_ad_chapter(sentences: Sequence[Sentence]) -> bool:
    """A listener who skips it misses no more than a sliver of the show."""
    talk = sum(sentence.end - sentence.start for sentence in without_ads(sentences))
    return talk < _SLIVER_SECONDS and bool(skippable_ads(sentences))


def _support(sentences: Sequence[Sentence], logits: Numbers) -> Numbers:
    """The chance of a start at or near each sentence, with a lead for the likeliest sentence."""
    starts, ends = np.array([(sentence.start, sentence.end) for sentence in sentences]).T
    pauses = np.concatenate([[0], starts[1:] - ends[:-1]]) - _ORDINARY_PAUSE_SECONDS
    logits = logits + (_PAUSE_ODDS_PER_SECOND * pauses).clip(0, _MAX_PAUSE_ODDS)
    chance = np.exp(logits - logits.max())
    support = chance.copy()
    for step in range(1, _SUPPORT_SENTENCES):
        near = starts[step:] - starts[:-step] <= _SUPPORT_SECONDS
        support[step:] += near * chance[:-step]
        support[:-step] += near * chance[step:]
    return np.asarray(support * chance**_OWN_CHANCE_POWER)
