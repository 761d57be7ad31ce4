"""What a clip gives a trailer of some style, and what its edges and a cut cost."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from coldopen.columns import Columns, Numbers
from coldopen.selection.candidates import Candidates
from coldopen.selection.config import SelectionConfig
from coldopen.selection.ranking import APPEAL, INTRODUCES, LANDS, STARTS, sigmoid
from coldopen.selection.subject import Subjects
from coldopen.styles import Style
from coldopen.text.punctuation import STOPS

_CLOSING_MARKS = "\"'”’»«)」"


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
        config, score = self.config, self.columns.score
        if self.style is Style.INTRO:
            own = config.appeal * self.chance(INTRODUCES)
        else:
            own = config.appeal * self.chance(APPEAL) + config.hook * (
                score("hook") + score("chosen")
            )
        return own + config.subject * self.on_subject

    def of_clips(self, clips: Candidates) -> Numbers:
        """What a second of each gives."""
        config, columns = self.config, self.columns
        doubt = (config.clear_confidence - clips.mean(columns.confidence)).clip(min=0)
        pace = clips.total(columns.words) / clips.seconds
        dead_air = (config.slow_words_per_second - pace).clip(min=0)
        return np.asarray(clips.mean(self.of_sentences) - config.mumbling * doubt - dead_air)

    @cached_property
    def _mid_sentence(self) -> Numbers:
        """Before each sentence, and after the last: how likely it is that the thought goes on."""
        texts = self.columns.texts
        open_ended = [not text.rstrip(_CLOSING_MARKS).endswith(STOPS) for text in texts]
        signs = np.array([[False, *open_ended], [*(text[:1].islower() for text in texts), False]])
        # A sign tells nothing in a transcript that has no full stops, or no capitals.
        return np.asarray((signs * (1 - signs.mean(axis=1, keepdims=True))).max(axis=0))

    def edges(self, clips: Candidates) -> Numbers:
        config, sure = self.config, -np.logaddexp(0, -self.ratings)
        run_on = 1 - (np.append(self.columns.pause_before, 1) / config.clean_pause).clip(0, 1)
        rough = config.run_on * run_on + config.mid_sentence * self._mid_sentence
        start = config.start * sure[clips.first, STARTS] - rough[clips.first]
        end = config.end * sure[clips.last, LANDS] - rough[clips.stop]
        return np.asarray(start + end)

    def jumps(self, clips: Candidates) -> Numbers:
        """What it costs to go from each clip to each other."""
        config, starts = self.config, self.columns.start[clips.first]
        ahead = starts - starts[:, None]
        skipped = starts - self.columns.end[clips.last, None]
        # After a short skip the talk is still on the same matter, whatever its words.
        goes_on = np.exp(-skipped.clip(min=0) / config.skip_seconds) * (ahead > 0)
        apart = 1 - (self.subjects.likeness(clips.ranges) / config.related).clip(max=1)
        far = np.log1p(np.abs(ahead) / config.near_seconds)
        unrelated = config.unrelated * apart * (1 - goes_on)
        return np.asarray(unrelated + config.distance * far + config.backward * (ahead < 0))

    def as_moment(self, clips: Candidates) -> Numbers:
        """What each would add to a draft, in place of talk of the usual worth."""
        above = self.of_clips(clips) - self.of_sentences.mean()
        return np.asarray(self.edges(clips) + above * clips.seconds / self.seconds)

    def lead_bonus(self, clips: Candidates) -> Numbers:
        """It grows with the words that introduce, and levels off."""
        told = clips.total(self.chance(INTRODUCES) ** 2 * self.columns.words)
        return np.asarray(self.config.lead * np.tanh(told / self.config.opening_words))
