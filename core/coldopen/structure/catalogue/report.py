"""Narrativity across a catalogue: by show, by feed category and by topic."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from statistics import correlation, fmean

from coldopen.analysis import Analysis
from coldopen.structure.arc.curves import narrative_arc
from coldopen.structure.arc.dictionary import Dictionary
from coldopen.structure.catalogue.topics import main_topics, subject_words
from coldopen.structure.stories import narrativity
from coldopen.text.languages import ENGLISH


@dataclass(frozen=True, slots=True)
class Entry:
    show: str
    categories: Sequence[str]
    analysis: Analysis


@dataclass(frozen=True, slots=True)
class Group:
    name: str
    episodes: int
    narrativity: float
    arc_score: float | None  # None if every episode is too short to have an arc.


@dataclass(frozen=True, slots=True)
class Report:
    episodes: int
    left_out: dict[str, int]  # Episodes by language.
    groups: dict[str, list[Group]]  # By "show", "category" and "topic"; most narrative first.
    correlation: float | None  # Pearson's, between the episodes' narrativity and arc score.


_Measures = tuple[float, float | None]


def catalogue_report(entries: Iterable[Entry], dictionary: Dictionary) -> Report:
    """Takes the entries one at a time and keeps no analysis, so they may come from a generator."""
    left_out: Counter[str] = Counter()
    measures: list[_Measures] = []
    shows, categories, words = [], [], []
    for entry in entries:
        analysis = entry.analysis
        if analysis.language != ENGLISH:
            left_out[analysis.language] += 1
            continue
        arc = narrative_arc(analysis, dictionary)
        measures.append((narrativity(analysis.sentences), arc.score if arc else None))
        shows.append([entry.show])
        categories.append(set(entry.categories))
        words.append(subject_words(analysis))
    topics = [[topic] if topic else [] for topic in main_topics(words)]
    groups = {
        "show": _groups(shows, measures),
        "category": _groups(categories, measures),
        "topic": _groups(topics, measures),
    }
    return Report(len(measures), dict(left_out.most_common()), groups, _correlation(measures))


def _groups(names: Sequence[Iterable[str]], measures: Sequence[_Measures]) -> list[Group]:
    members = defaultdict(list)
    for own, episode in zip(names, measures, strict=True):
        for name in own:
            members[name].append(episode)
    groups = []
    for name, episodes in members.items():
        arcs = [arc for _, arc in episodes if arc is not None]
        share = fmean(share for share, _ in episodes)
        groups.append(Group(name, len(episodes), share, fmean(arcs) if arcs else None))
    return sorted(groups, key=lambda group: (-group.narrativity, group.name))


def _correlation(measures: Sequence[_Measures]) -> float | None:
    pairs = [(share, arc) for share, arc in measures if arc is not None]
    # Any two points lie on a line, and a constant correlates with nothing.
    if len(pairs) < 3 or any(len(set(column)) == 1 for column in zip(*pairs, strict=True)):
        return None
    return correlation(*zip(*pairs, strict=True))
