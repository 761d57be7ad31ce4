"""What the ranking looks at in a passage: its appeal, its edges, and how well it introduces."""

import re

import numpy as np

from coldopen.columns import Flags, Numbers
from coldopen.selection.candidates import Passages
from coldopen.text.punctuation import STOPS

Features = dict[str, Numbers | Flags]

_LEAD_IN = r"^\W*(?:(?:so|well|now|like|you know|i mean|i think|um|uh|okay|and|but|yeah)\W+)*"
_THIRD_PERSON = r"(?:he|she|they|him|her|his|them|their)\b"
# English only. In another language none matches, and the scorer's view of the edges stands alone.
_START_CUES = {
    "conjunction": r"^\W*(?:and|but|or|because|'?cause|which|plus|then|also|whereas)\b",
    "so": r"^\W*so\b",
    "reply": r"^\W*(?:yeah|yes|no|right|exactly|okay|absolutely|sure|totally|oh|well)\b",
    "pronoun": _LEAD_IN + r"(?:he|she|they|his|her|their|it|its)\b",
    "demonstrative": _LEAD_IN + r"(?:that|this|these|those)\b",
    "early_person": rf"^(?:\S+\s+){{0,10}}?{_THIRD_PERSON}",
    "early_it": r"^(?:\S+\s+){0,10}?(?:it|this|those|these)\b",
    "back_reference": r"\b(?:again|also|another|the other|as well|too|the same|you said)\b",
}
_QUESTION = r"(?<!right)(?<!know)[?？؟]\W*$"
_FINISHED = rf"(?<!\.\.)[{''.join(STOPS)}][\"”’'»)]*$"
_ANNOUNCEMENT = (
    r"\b(?:today|this (?:episode|week|time)|topic|(?:going to|gonna|we'll|to) (?:be )?"
    r"(?:talk|discuss|dive|dig|look|explor|cover|learn))"
)
_STUMBLE = r"\b(?:um|uh|you know|i mean|kind of|sort of|like,)|\b(\w+),? \1\b|--|\.\.\."


def _matches(passages: Passages, pattern: str) -> Flags:
    search = re.compile(pattern, re.IGNORECASE).search
    return np.array([search(text) is not None for text in passages.columns.texts])


def _lower_case(passages: Passages) -> Flags:
    return np.array([text[:1].islower() for text in passages.columns.texts])


def appeal(passages: Passages) -> Features:
    columns = passages.columns
    stumble = re.compile(_STUMBLE, re.IGNORECASE)
    stumbles = np.array([len(stumble.findall(text)) for text in columns.texts])
    return {
        "hook": passages.mean(columns.logits("hook")),
        "overview": passages.mean(columns.logits("overview")),
        "conclusive": passages.mean(columns.logits("conclusive")),
        "centrality": 5 * passages.mean(columns.score("centrality")),
        "story": passages.mean(columns.score("story")),
        "opens": columns.logits("opens")[passages.first],
        "closes": columns.logits("closes")[passages.last],
        "place": passages.first / len(columns),
        "questions": passages.mean(_matches(passages, _QUESTION)),
        "stumbles": 20 * passages.mean(stumbles / columns.words),
        "length": np.log(passages.total(columns.words) / 50),
    }


def start(passages: Passages) -> Features:
    columns, first = passages.columns, passages.first
    unfinished = ~_matches(passages, _FINISHED)
    return {
        "bias": np.ones(len(passages)),
        "independent": columns.logits("independent")[first],
        "opens": columns.logits("opens")[first],
        "hook": passages.mean(columns.logits("hook")),
        "lower_case": _lower_case(passages)[first],
        "after_unfinished": np.concatenate([[False], unfinished])[first],
        "brief": columns.words[first] < 6,
    } | {name: _matches(passages, cue)[first] for name, cue in _START_CUES.items()}


def end(passages: Passages) -> Features:
    columns, last = passages.columns, passages.last
    story = np.append(columns.score("story"), 0)
    return {
        "bias": np.ones(len(passages)),
        "conclusive": columns.logits("conclusive")[last],
        "all_conclusive": passages.mean(columns.logits("conclusive")),
        "closes": columns.logits("closes")[last],
        "next_lower_case": np.append(_lower_case(passages), False)[last + 1],
        "hook": columns.logits("hook")[last],
        "next_hook": np.append(columns.logits("hook"), -4)[last + 1],
        "next_independent": np.append(columns.logits("independent"), 1)[last + 1],
        "story_goes_on": story[last] * story[last + 1],
        "question": _matches(passages, _QUESTION)[last],
        "unfinished": ~_matches(passages, _FINISHED)[last],
        "brief": columns.words[last] < 6,
        "length": np.log(passages.total(columns.words) / 50),
    }


def introduction(passages: Passages) -> Features:
    columns, first, last = passages.columns, passages.first, passages.last
    overview = columns.logits("overview")
    return {
        "overview": passages.mean(overview),
        "first_overview": overview[first],
        "last_overview": overview[last],
        "housekeeping": passages.mean(columns.logits("housekeeping")),
        "hook": passages.mean(columns.logits("hook")),
        "centrality": 5 * passages.mean(columns.score("centrality")),
        "independent": columns.logits("independent")[first],
        "opens": columns.logits("opens")[first],
        "conclusive": columns.logits("conclusive")[last],
        "closes": columns.logits("closes")[last],
        "announcement": passages.total(_matches(passages, _ANNOUNCEMENT)) > 0,
        "length": np.log(passages.total(columns.words) / 50),
    }


GROUPS = {"appeal": appeal, "start": start, "end": end, "introduction": introduction}
