"""Where an episode tells a story, and where it advertises."""

import re
from collections.abc import Sequence
from itertools import accumulate

from coldopen.analysis import YES, Analysis, Sentence
from coldopen.spans import Range, true_runs
from coldopen.transcript import Transcript

_STORY_WORDS = 40  # Fewer mention an event, but hardly tell a series of them.
_ASIDE_WORDS = 25  # A listener's "No way!", or a remark that the teller returns from.
_ASIDE_SHARE = 0.2  # Of the telling on either side: a long story has longer dialogue and remarks.
# Talk that is cut by mistake is lost, so this takes more than keeping a sentence out of a trailer.
_SURE_PROMO = 0.9
_SKIPPABLE_SECONDS = 20  # A shorter plug is not worth a chapter.
_HELPLINE = re.compile(
    r"\b(?:(?:tip|help|hot|life|crisis)[ -]?line|crime ?stoppers|samaritans|(?:call|text) 988"
    r"|(?:call|contact) (?:\w+ ){0,3}(?:police|sheriff|fbi))\b",
    re.IGNORECASE,
)
_OFFER = re.compile(r"\b(?:code|order now|free trial)\b|(?:%|percent) off\b", re.IGNORECASE)
_NOTICE_WORDS = 60  # In anything longer, a helpline is an ad's small print.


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
    """Each run of promos, from its first sure sentence to its last, without a notice there."""
    spans = []
    for run in true_runs(map(is_promo, sentences)):
        sure = [row for row in range(*run) if sentences[row].scores.promo >= _SURE_PROMO]
        if sure and not _is_notice(sentences[sure[0] : sure[-1] + 1]):
            edges = [row for row in sure if not _is_notice([sentences[row]])] or sure
            spans.append((edges[0], edges[-1] + 1))
    return spans


def _is_notice(said: Sequence[Sentence]) -> bool:
    """A number to call for help sounds like a plug. What a person marks as one scores 1."""
    brief = sum(len(sentence.words) for sentence in said) <= _NOTICE_WORDS
    marked = all(sentence.scores.promo == 1 for sentence in said)
    text = " ".join(sentence.text for sentence in said)
    return brief and not marked and bool(_HELPLINE.search(text)) and not _OFFER.search(text)


def skippable_ads(sentences: Sequence[Sentence]) -> list[Range]:
    return [
        (first, stop)
        for first, stop in ad_spans(sentences)
        if sentences[stop - 1].end - sentences[first].start >= _SKIPPABLE_SECONDS
    ]


def without_ads(sentences: Sequence[Sentence]) -> list[Sentence]:
    ads = {row for span in ad_spans(sentences) for row in range(*span)}
    return [sentence for row, sentence in enumerate(sentences) if row not in ads]


def without_promos(analysis: Analysis) -> Transcript:
    """The remaining words keep their times in the episode."""
    words = tuple(word for sentence in without_ads(analysis.sentences) for word in sentence.words)
    return Transcript(words, analysis.language, analysis.duration, analysis.timing)
