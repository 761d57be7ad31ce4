"""Sentences into scenes and non-scene passages."""

import json
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

import numpy as np

from coldopen.analysis import Sentence
from coldopen.columns import Columns, Flags, Numbers
from coldopen.spans import true_runs
from coldopen.structure.scenes.details import described
from coldopen.structure.scenes.features import Evidence, around, standard
from coldopen.structure.scenes.segments import Segment
from coldopen.structure.stories import is_promo, story_spans
from coldopen.weights import SCENES_FILE

# By language and question, a weight for each feature.
Weights = dict[str, dict[str, dict[str, float]]]

MIN_SCENE_SENTENCES = 3
_PEAK_SENTENCES = 5  # A change of scene raises the odds of several sentences in a row.
_ASIDE_ODDS = -0.4  # Passages that are no scene are rare, so a chance of 40% will do.
_ENCODER_WEIGHT = 0.9  # Log odds a standard deviation of the scorer's.
_LEAST_SPREAD = 1.0
_PRIOR_SENTENCES = 30


@cache
def _shipped() -> Weights:
    weights: Weights = json.loads(SCENES_FILE.read_bytes())
    return weights


def segment(sentences: Sequence[Sentence], language: str) -> list[Segment]:
    """Segments that cover the sentences in order."""
    if not story_spans(sentences):
        return [Segment("non-scene", 0, len(sentences))] if sentences else []
    evidence = Evidence.of([sentence.text for sentence in sentences], language)
    weights = _shipped()["english" if evidence.mentions else "other"]
    story = narrative(sentences, evidence)
    logits = np.full(len(story), -np.inf)
    wording, encoder = evidence.logits(weights["start"]), Columns(sentences).logits("boundary")
    logits[story] = start_logits(wording[story], encoder[story]) - weights["threshold"]["start"]
    starts = peaks(logits)
    aside = around(evidence.logits(weights["non-scene"]), -1, 1) > _ASIDE_ODDS
    # A flashback opens in the tense of background, but at a time of its own.
    dated = starts * evidence.columns.get("opening time", 0)
    scene = story & (~aside | (around(dated, 1 - MIN_SCENE_SENTENCES, 0) > 0))
    return described(list(_cut(scene, starts)), story.tolist(), evidence)


def start_logits(wording: Numbers, encoder: Numbers) -> Numbers:
    """The log of how many times likelier each sentence is to start a scene than the average one.

    Some authors write every sentence like an opening, so the average is the text's own. A short
    text's leans on that of the training texts, where `wording` is 0: it may be a single scene.
    """
    logits = wording + _ENCODER_WEIGHT * standard(encoder, _LEAST_SPREAD)
    inner = np.exp(logits[1:])  # The first is an opening in any case.
    average = (inner.sum() + _PRIOR_SENTENCES) / (len(inner) + _PRIOR_SENTENCES)
    return np.asarray(logits - np.log(average))


def narrative(sentences: Sequence[Sentence], evidence: Evidence) -> Flags:
    """The episode's stories, joined over their dialogue, which the scorer takes for talk."""
    story = np.zeros(len(sentences), np.bool_)
    spans = story_spans(sentences)
    for first, stop in spans:
        story[first:stop] = True
    for (_, first), (stop, _) in pairwise([(0, 0), *spans, (len(story), 0)]):
        story[first:stop] = 2 * evidence.columns["speech"][first:stop].sum() > stop - first
    return np.asarray(story & [not is_promo(sentence) for sentence in sentences])


def peaks(logits: Numbers) -> Flags:
    """Where the odds are above zero, and the best of their neighbourhood."""
    chosen = np.zeros(len(logits), np.bool_)
    for row in np.argsort(-logits, kind="stable")[: (logits > 0).sum()]:
        near = chosen[max(0, row - _PEAK_SENTENCES + 1) : row + _PEAK_SENTENCES]
        chosen[row] = not near.any()
    return chosen


def _cut(scene: Flags, starts: Flags) -> Iterator[Segment]:
    done = 0
    for first, stop in true_runs(scene):
        if stop - first < MIN_SCENE_SENTENCES:
            continue
        if done < first:
            yield Segment("non-scene", done, first)
        inner = range(first + MIN_SCENE_SENTENCES, stop - MIN_SCENE_SENTENCES + 1)
        for rows in pairwise([first, *(row for row in inner if starts[row]), stop]):
            yield Segment("scene", *rows)
        done = stop
    if done < len(scene):
        yield Segment("non-scene", done, len(scene))
