"""Which passages each style takes."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np

from coldopen.columns import Columns, Flags, Numbers
from coldopen.limits import MAX_TRAILER_SECONDS, MIN_TRAILER_SECONDS
from coldopen.selection.candidates import Passages
from coldopen.selection.constraints import MAX_PAUSE_SECONDS, Rules
from coldopen.selection.knapsack import pack
from coldopen.selection.ranking import Ranking
from coldopen.selection.redundancy import Redundancy
from coldopen.selection.suggestions import Suggestions, bonus
from coldopen.spans import Range
from coldopen.styles import Style

RUNNERS_UP = 5
WEAK_OVERVIEW = 0.15
_TOLERANCE = 0.07  # The rest of the promised 10% is left for where the cuts fall.
MOMENT_SECONDS = (8.0, 32.0)
_OVERVIEW_SECONDS = 7.0
_OVERVIEW_SHARE = 0.4


@dataclass(frozen=True, slots=True)
class Pick:
    sentences: Range
    is_overview: bool
    score: float  # The mean overview or hook score.
    whole: float  # The probability that it stands alone.
    suggested: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    picks: tuple[Pick, ...]
    runners_up: tuple[Pick, ...]
    seconds: float
    breaks: frozenset[int] = frozenset()  # Sentences that no clip may run on into.


def length_range(seconds: float) -> tuple[float, float]:
    return (
        max(seconds * (1 - _TOLERANCE), MIN_TRAILER_SECONDS + 0.3),
        min(seconds * (1 + _TOLERANCE), MAX_TRAILER_SECONDS - 1.5),
    )


def choose(
    columns: Columns,
    style: Style,
    seconds: float,
    suggestions: Suggestions,
    relaxation_levels: Iterable[Rules],
) -> Choice:
    """Keep to the strictest rules under which the length can be filled."""
    wanted, redundancy = length_range(seconds), Redundancy(columns.texts)
    tried = []
    for rules in relaxation_levels:
        passages = _candidates(columns, style, wanted, rules)
        choice = _fill(passages, style, wanted, redundancy, suggestions)
        tried.append(replace(choice, breaks=frozenset(np.flatnonzero(rules.breaks).tolist())))
        if choice.seconds >= wanted[0] - 0.5:
            return tried[-1]
    return max(tried, key=lambda choice: choice.seconds)


def _candidates(
    columns: Columns, style: Style, wanted: tuple[float, float], rules: Rules
) -> Passages:
    lengths, breaks = (0.0, wanted[1]), rules.breaks
    if style is Style.SOUNDBITE:
        # It cannot leave a silence out, so it runs over a break if it must.
        breaks = breaks & rules.usual_lengths
    elif rules.usual_lengths:
        lengths = (MOMENT_SECONDS[0], wanted[1] if style is Style.INTRO else MOMENT_SECONDS[1])
    passages = Passages.within(columns, rules.usable, lengths, breaks)
    passages = passages[rules.may_end[passages.last]]
    if style is Style.SOUNDBITE:
        return passages[passages.seconds >= min(wanted[0], passages.seconds.max(initial=0))]
    return passages


def _fill(
    passages: Passages,
    style: Style,
    wanted: tuple[float, float],
    redundancy: Redundancy,
    suggestions: Suggestions,
) -> Choice:
    if not len(passages):
        return Choice((), (), 0.0)
    ranking, ranges, seconds = Ranking.of(passages), passages.ranges, passages.seconds
    intro = style is Style.INTRO
    kinds = (False, True)  # As a moment, and as an overview.
    favour = [bonus(passages, suggestions.moments), bonus(passages, suggestions.overview)]
    quality = [ranking.as_moment() + favour[0], ranking.as_overview(passages) + favour[1]]
    score = [passages.mean(passages.columns.score("overview" if k else "hook")) for k in kinds]

    def pick(row: int, kind: bool) -> Pick:
        whole = float(np.exp(ranking.whole[row]))
        return Pick(ranges[row], kind, float(score[kind][row]), whole, bool(favour[kind][row]))

    lead: list[int] = []
    if style is Style.TRAILER:
        short = (seconds >= _OVERVIEW_SECONDS) & (seconds <= _OVERVIEW_SHARE * wanted[1])
        fit = np.flatnonzero(short & ((score[True] >= WEAK_OVERVIEW) | (favour[True] > 0)))
        as_lead = ranking.as_lead(passages) + favour[True]
        lead = sorted(fit.tolist(), key=lambda row: as_lead[row])[-1:]
    if style is Style.SOUNDBITE:
        rest = [int(np.argmax(quality[False]))]
    else:
        used = seconds[lead].sum()
        left = (wanted[0] - used, wanted[1] - used)
        rest = pack(passages, quality[intro], left, redundancy, [ranges[row] for row in lead])

    spare = _runners_up(ranges, quality[intro], lead + rest, redundancy)
    return Choice(
        picks=(*(pick(row, True) for row in lead), *(pick(row, intro) for row in rest)),
        runners_up=tuple(pick(row, intro) for row in spare),
        seconds=float(seconds[lead + rest].sum()),
    )


def _runners_up(
    ranges: list[Range], quality: Numbers, chosen: list[int], redundancy: Redundancy
) -> list[int]:
    spare: list[int] = []
    for row in np.argsort(-quality, kind="stable")[:2000].tolist():
        if not any(redundancy.repeats(ranges[row], ranges[other]) for other in chosen + spare):
            spare.append(row)
            if len(spare) == RUNNERS_UP:
                break
    return spare


def top_k(columns: Columns, style: Style, count: int, blocked: Flags) -> Choice:
    """PodSumm's rule: the sentences with the highest scores, and nothing else considered."""
    overview = style in (Style.TRAILER, Style.INTRO)
    score = columns.score("overview" if overview else "hook")
    order = np.argsort(-score, kind="stable")
    order = order[~blocked[order]][: count + RUNNERS_UP]
    passages = Passages(columns, order, order + 1)
    whole = np.exp(Ranking.of(passages).whole).tolist()
    picks = tuple(
        Pick(sentences, overview, float(score[sentences[0]]), whole[row])
        for row, sentences in enumerate(passages.ranges)
    )
    silences = frozenset(np.flatnonzero(columns.pause_before > MAX_PAUSE_SECONDS).tolist())
    return Choice(picks[:count], picks[count:], float(passages.seconds[:count].sum()), silences)
