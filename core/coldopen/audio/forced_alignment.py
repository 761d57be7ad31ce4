"""Finds when each of a few English words is said, by the best path through their phones' states.

The sound may begin and end anywhere among the words. Between them there may be silence, or speech
that the transcript lacks, such as an "um". Reported times only draw a word gently towards them.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from threadpoolctl import ThreadpoolController

from coldopen.audio.acoustic_model import HOP, SILENCE, acoustic_model, features
from coldopen.audio.decode import SPEECH_RATE
from coldopen.audio.reader import Samples
from coldopen.text.pronunciation import pronunciations
from coldopen.transcript import Word

FRAME_SECONDS = HOP / SPEECH_RATE
QUIET, OTHER = -1, -2  # What a frame holds, if none of the words.

# Costs are in the model's log likelihood.
PAUSE_COST = 10.0
OTHER_COST, OTHER_FRAME_COST = 30.0, 5.5  # To begin other speech, and for each frame of it.
STRAY_COST = 4.0  # For a frame, for each second that it lies from its word's reported times.
SKIP_COST = 100.0  # For leaving a word out, for each second that it is reported inside the sound.
UM = ("AH", "M")


@dataclass
class _Graph:
    """States in an order that paths follow, and the arcs that lead to each."""

    # A word's state sounds like one senone if its neighbours run on, and another beside a pause.
    senones: list[tuple[int, int]] = field(default_factory=list)
    labels: list[int] = field(default_factory=list)
    arcs: list[dict[int, float]] = field(default_factory=list)  # Their costs, by where they start.

    def add(self, label: int, sources: dict[int, float], senones: tuple[int, int] = (0, 0)) -> int:
        self.senones.append(senones)
        self.labels.append(label)
        self.arcs.append({len(self.arcs): 0.0} | sources)
        return len(self.arcs) - 1

    def add_gap(self, ends: list[int]) -> list[int]:
        quiet = self.add(QUIET, dict.fromkeys(ends, PAUSE_COST))
        other = self.add(OTHER, dict.fromkeys([*ends, quiet], OTHER_COST))
        self.arcs[quiet][other] = 0.0
        return [*ends, quiet, other]


def _graph(words: Sequence[Word]) -> _Graph:
    model, graph = acoustic_model(), _Graph()
    said = [pronunciations(word.text) or (UM,) for word in words]
    usual = [(SILENCE,), *(ways[0] for ways in said), (SILENCE,)]
    ends = graph.add_gap([])
    for number, ways in enumerate(said):
        entries, ends = ends, []
        for phones in ways:
            running = model.senones(phones, usual[number][-1], usual[number + 2][0])
            sources = entries
            for pair in zip(running, model.senones(phones, SILENCE, SILENCE), strict=True):
                sources = [graph.add(number, dict.fromkeys(sources, 0.0), pair)]
            ends += sources
        ends = graph.add_gap(ends)
    return graph


@cache
def _thread_pools() -> ThreadpoolController:
    return ThreadpoolController()


def _fits(graph: _Graph, samples: Samples) -> Samples:
    """How well each state fits each frame."""
    model, labels = acoustic_model(), np.array(graph.labels)
    silence = model.senones([SILENCE], SILENCE, SILENCE)
    um = model.senones(UM, SILENCE, SILENCE)
    senones = np.union1d(np.array(graph.senones)[labels >= 0], silence + um)
    # On busy cores, threads that wait for each other made these small products 50 times slower.
    with _thread_pools().limit(limits=1, user_api="blas"):
        scores = model.scores(features(samples), senones.tolist())
    fits: Samples = scores[np.searchsorted(senones, graph.senones)].max(axis=1)
    fits[labels == QUIET] = scores[np.searchsorted(senones, silence)].max(axis=0)
    fits[labels == OTHER] = scores.max(axis=0) - OTHER_FRAME_COST
    return fits


def _best_path(graph: _Graph, fits: Samples) -> NDArray[np.int64]:
    """Viterbi's, from any state to any other."""
    sources = np.zeros((max(map(len, graph.arcs)), len(graph.arcs)), int)
    costs = np.full(sources.shape, np.inf)
    for state, arcs in enumerate(graph.arcs):
        sources[: len(arcs), state], costs[: len(arcs), state] = list(arcs), list(arcs.values())
    totals = np.array(fits.T, float, order="C")
    for earlier, now in pairwise(totals):
        now += (earlier[sources] - costs).max(axis=0)
    path = [int(totals[-1].argmax())]
    for earlier in totals[-2::-1]:
        arcs = graph.arcs[path[-1]]
        path.append(max((earlier[source] - cost, source) for source, cost in arcs.items())[1])
    return np.array(path[::-1])


def align(
    samples: Samples, offset: float, words: Sequence[Word], trust: float = 1.0
) -> NDArray[np.int64]:
    """For each frame, the number of its word, or `QUIET` or `OTHER`.

    `samples` are mono at `SPEECH_RATE`, and start at `offset`. `trust` is in the words' times.
    """
    graph = _graph(words)
    labels, fits = np.array(graph.labels), _fits(graph, samples)
    times = offset + FRAME_SECONDS * (np.arange(fits.shape[1]) + 0.5)
    for number, word in enumerate(words):
        stray = np.abs(times - times.clip(word.start, word.end))
        fits[labels == number] -= trust * STRAY_COST * stray
        first, last = np.flatnonzero(labels == number)[[0, -1]]
        fits[last + 1 :, 0] -= trust * SKIP_COST * max(0, word.start - times[0])
        fits[:first, -1] -= trust * SKIP_COST * max(0, times[-1] - word.end)
    return labels[_best_path(graph, fits)]
