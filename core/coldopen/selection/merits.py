"""What a clip gives a trailer of some style, and what its edges and a cut cost."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coldopen.columns import Columns, Numbers
from coldopen.selection.candidates import Candidates
from coldopen.selection.config import SelectionConfig
from coldopen.selection.ranking import APPEAL, INTRODUCES, LANDS, STARTS, sigmoid
from coldopen.selection.subject import Subjects
from coldopen.styles import Style
from coldopen.text.punctuation import has_stop


def _mid_sentence(texts: Sequence[str]) -> Numbers:
    """Before each sentence, and after the last: how likely it is that the thought goes on."""
    open_ended = [not has_stop(text) for text in texts]
    signs = np.array([[False, *open_ended], [*(text[:1].islower() for text in texts), False]])
    # A sign tells nothing in a transcript that has no full stops, or no capitals.
    return np.asarray((signs * (1 - signs.mean(axis=1, keepdims=True))).max(axis=0))


@dataclass(frozen=True)
class Merits:
    columns: Columns
    ratings: Numbers  # Log odds: a row a sentence, and a column for each of RATINGS.
    subjects: Subjects
    on_subject: Numbers  # How much of the title and the description each sentence has.
    style: Style
    seconds: float  # The most that the trailer may last.
    config: SelectionConfig

    def chance(self, rating: int) -> Numbers:
        return sigmoid(self.ratings[:, rating])

    @cached_property
    def of_sentences(self) -> Numbers:
        """What a second of each gives."""
        own = self.chance(INTRODUCES if self.style is Style.INTRO else APPEAL)
        return self.config.appeal * own + self.config.subject * self.on_subject

    def of_clips(self, clips: Candidates) -> Numbers:
        """What a second of each gives."""
        config, columns = self.config, self.columns
        doubt = (config.clear_confidence - clips.mean(columns.confidence)).clip(min=0)
        pace = clips.total(columns.words) / clips.seconds
        dead_air = (config.slow_words_per_second - pace).clip(min=0)
        return np.asarray(clips.mean(self.of_sentences) - config.mumbling * doubt - dead_air)

    @cached_property
    def _rough(self) -> Numbers:
        """What a cut costs before each sentence, and after the last."""
        config, columns = self.config, self.columns
        run_on = 1 - (np.append(columns.pause_before, 1) / config.clean_pause).clip(0, 1)
        before = [1.0, *(sentence.words[-1].confidence for sentence in columns.sentences)]
        after = [*(sentence.words[0].confidence for sentence in columns.sentences), 1.0]
        doubted = np.minimum(before, after) < config.edge_confidence
        inexact = run_on * (config.run_on + config.doubted_edge * doubted)
        return np.asarray(inexact + config.mid_sentence * _mid_sentence(columns.texts))

    def edges(self, clips: Candidates) -> Numbers:
        config, sure = self.config, -np.logaddexp(0, -self.ratings)
        ends = config.start * sure[clips.first, STARTS] + config.end * sure[clips.last, LANDS]
        return np.asarray(ends - self._rough[clips.first] - self._rough[clips.stop])

    def jumps(self, clips: Candidates) -> Numbers:
        """What it costs to go from each clip to each other."""
        config, starts = self.config, self.columns.start[clips.first]
        ahead = starts - starts[:, None]
        apart = 1 - (self.subjects.likeness(clips.ranges) / config.related).clip(max=1)
        far = np.log1p(np.abs(ahead) / config.near_seconds)
        return np.asarray(
            config.unrelated * apart + config.distance * far + config.backward * (ahead < 0)
        )

    def as_moment(self, clips: Candidates) -> Numbers:
        """What each would add to a draft, in place of talk of the usual worth."""
        above = self.of_clips(clips) - self.of_sentences.mean()
        return np.asarray(self.edges(clips) + above * clips.seconds / self.seconds)

    def lead_bonus(self, clips: Candidates) -> Numbers:
        """It grows with the words that introduce and the sentences that name, and levels off."""
        told = clips.total(self.chance(INTRODUCES) ** 2 * self.columns.words)
        named, config = clips.total(self.columns.score("who") ** 2), self.config
        return np.asarray(
            config.lead * np.tanh(told / config.opening_words) + config.who * np.tanh(named)
        )
