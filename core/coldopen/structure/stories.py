"""Where an episode tells a story, and where it advertises."""

from collections.abc import Sequence
from itertools import accumulate

from coldopen.analysis import YES, Analysis, Sentence
from coldopen.spans import Range, true_runs
from coldopen.transcript import Transcript

_STORY_WORDS = 40  # Fewer mention an event, but hardly tell a series of them.
_ASIDE_WORDS = 25  # A listener's "No way!", or a remark that the teller returns from.
_ASIDE_SHARE = 0.2  # Of the telling on either side: a long story has longer dialogue and remarks.


def is_promo(sentence: Sentence) -> bool:
    return sentence.scores.promo >= YES


def is_story(sentence: Sentence) -> bool:
    """An advertisement's anecdote is not the episode's story."""
    return sentence.scores.story >= YES and not is_promo(sentence)


def narrativity(sentences: Sequence[Sentence]) -> float:
    """The share of narrative sentences, once promos are removed."""
    content = sum(not is_promo(sentence) for sentence in sentences)
    return sum(map(is_story, sentences)) / content if content else 0.0


def story_spans(sentences: Sequence[Sentence]) -> list[Range]:
    """A story goes on over a brief aside, but never over a promo."""
    said = [*accumulate((len(sentence.words) for sentence in sentences), initial=0)]
    promos = [*accumulate(map(is_promo, sentences), initial=0)]

    def goes_on(begun: int, paused: int, resumed: int, stop: int) -> bool:
        shorter = min(said[paused] - said[begun], said[stop] - said[resumed])
        brief = said[resumed] - said[paused] <= max(_ASIDE_WORDS, _ASIDE_SHARE * shorter)
        return brief and promos[paused] == promos[resumed]

    spans: list[Range] = []
    for first, stop in true_runs(map(is_story, sentences)):
        while spans and goes_on(*spans[-1], first, stop):
            first = spans.pop()[0]
        spans.append((first, stop))
    return [(first, stop) for first, stop in spans if said[stop] - said[first] >= _STORY_WORDS]


def ad_spans(sentences: Sequence[Sentence]) -> list[Range]:
    """Exactly the sentences that `without_promos` leaves out."""
    return true_runs(map(is_promo, sentences))


def without_promos(analysis: Analysis) -> Transcript:
    """The remaining words keep their times in the episode."""
    words = tuple(word for s in analysis.sentences if not is_promo(s) for word in s.words)
    return Transcript(words, analysis.language, analysis.duration, analysis.timing)
