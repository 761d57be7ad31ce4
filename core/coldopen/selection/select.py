"""Picks into an edit list: clips, the reason for each, and what a person should check."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from coldopen.analysis import YES, Analysis
from coldopen.columns import Columns
from coldopen.edit_list import Clip, EditList
from coldopen.errors import NoSpeechError
from coldopen.options import Options
from coldopen.selection.constraints import relaxation_levels
from coldopen.selection.exclusions import NOTHING, Avoid
from coldopen.selection.strategies import WEAK_OVERVIEW, Pick, choose, top_k
from coldopen.selection.suggestions import Suggestions
from coldopen.spans import Range, Span
from coldopen.styles import Style

_WEAK_HOOK = 0.15
_FRAGMENT = 0.25
_UNCLEAR_WORDS = 0.65


def select(
    analysis: Analysis,
    options: Options,
    suggested: Suggestions | None = None,
    avoid: Avoid = NOTHING,
) -> EditList:
    columns, style, warnings = Columns(analysis.sentences), options.style, []
    if options.top_k:
        choice = top_k(columns, style, options.top_k, np.array(avoid.blocked(columns.texts)))
        method = f"{analysis.method}, top-k"
    else:
        rules = relaxation_levels(columns, analysis.language, avoid, style is Style.INTRO)
        choice = choose(columns, style, options.seconds, suggested or Suggestions(), rules)
        followed = any(pick.suggested for pick in choice.picks)
        method = f"language model, checked by {analysis.method}" if followed else analysis.method
        if suggested and not followed:
            warnings.append("None of the language model's passages fit, so the local model chose.")
    if not choice.picks:
        if all(avoid.blocked(columns.texts)):
            raise NoSpeechError("Every sentence of this episode holds a blocked phrase.")
        raise NoSpeechError("No sentence in this file is short enough for a trailer.")

    picks = sorted(choice.picks, key=lambda pick: pick.sentences)
    edit = EditList(
        clips=tuple(_clip(analysis, pick) for pick in _joined(picks, choice.breaks)),
        runners_up=tuple(_clip(analysis, pick) for pick in choice.runners_up),
        method=method,
    )
    review = list(_doubts(picks, columns, options))
    if not options.top_k and edit.duration < 0.9 * options.seconds:
        review.append("The trailer is short.")
        warnings.append(
            f"The trailer is shorter than the {options.seconds:g} s asked for, because the "
            f"episode has only about {edit.duration:.0f} s of speech that fits it."
        )
    return replace(edit, warnings=tuple(warnings), review=tuple(review))


def clip_of(analysis: Analysis, sentences: Range, reason: str, score: float = 0.0) -> Clip:
    (first, stop), every = sentences, analysis.sentences
    words = tuple(word for sentence in every[first:stop] for word in sentence.words)
    before = every[first - 1].end if first else 0.0
    after = every[stop].start if stop < len(every) else max(analysis.duration, words[-1].end)
    return Clip(words, Span(before, after), sentences, reason, round(score, 3))


def _joined(picks: Iterable[Pick], breaks: frozenset[int]) -> list[Pick]:
    """Neighbours become one clip, so that no cut falls where none is needed."""
    joined: list[Pick] = []
    for pick in picks:
        first, stop = pick.sentences
        touches = joined and joined[-1].sentences[1] == first
        if touches and first not in breaks:
            joined[-1] = replace(joined[-1], sentences=(joined[-1].sentences[0], stop))
        else:
            joined.append(pick)
    return joined


def _clip(analysis: Analysis, pick: Pick) -> Clip:
    scores = [sentence.scores for sentence in analysis.sentences[slice(*pick.sentences)]]
    if pick.suggested:
        role = "the episode's introduction" if pick.is_overview else "a strong moment"
        reason = f"The language model chose it as {role}."
    elif pick.score < (WEAK_OVERVIEW if pick.is_overview else _WEAK_HOOK):
        reason = "The best of what was left to fill the time."
    elif pick.is_overview:
        reason = "Says what the episode is about."
    elif sum(score.story for score in scores) / len(scores) >= YES:
        reason = "A strong moment: part of a story."
    elif max(score.centrality for score in scores) >= YES:
        reason = "A strong moment on the episode's main subject."
    else:
        reason = "A strong moment: a striking remark."
    return clip_of(analysis, pick.sentences, reason, pick.score)


def _doubts(picks: Sequence[Pick], columns: Columns, options: Options) -> Iterator[str]:
    rows = [row for pick in picks for row in range(*pick.sentences)]
    overviews = [p for p in picks if p.is_overview and (p.suggested or p.score >= WEAK_OVERVIEW)]
    moments = [pick for pick in picks if not pick.is_overview]
    if columns.score("promo")[rows].max() >= YES:
        yield "A clip may be an advertisement."
    if options.style in (Style.TRAILER, Style.INTRO) and not overviews:
        yield "No passage clearly says what the episode is about."
    if moments and not any(pick.suggested or pick.score >= _WEAK_HOOK for pick in moments):
        yield "No moment of the episode stands out."
    if any(p.whole < _FRAGMENT and not (p.suggested or p.is_overview) for p in picks):
        yield "A clip may not make sense on its own."
    if columns.confidence[rows].mean() < _UNCLEAR_WORDS:
        yield "The speech was hard to recognise, so words and cuts may be wrong."
