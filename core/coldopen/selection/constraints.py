"""Which sentences a trailer may hold, from the strictest rules down."""

from collections.abc import Sequence
from functools import cached_property
from itertools import pairwise

import numpy as np

from coldopen.analysis import YES
from coldopen.columns import Columns, Flags
from coldopen.edit_list import Clip
from coldopen.selection.config import OPENING_SECONDS, SelectionConfig
from coldopen.selection.disfluency import announcements, retakes
from coldopen.selection.exclusions import Avoid
from coldopen.structure.stories import narrativity
from coldopen.text.sensitive import is_unsafe


def _with_neighbours(flags: Flags) -> Flags:
    padded = np.pad(flags, 1)
    return np.asarray(padded[:-2] | flags | padded[2:])


def is_banned(clips: Sequence[Clip], language: str, avoid: Avoid) -> bool:
    """Whether their very words rule them out."""
    return any(is_unsafe(clip.text, language) or any(avoid.blocked([clip.text])) for clip in clips)


class Constraints:
    def __init__(
        self, columns: Columns, language: str, avoid: Avoid, config: SelectionConfig
    ) -> None:
        self._columns, self._language, self._avoid, self._config = columns, language, avoid, config
        self.allowed: Flags = ~np.array(avoid.blocked(columns.texts))

    @cached_property
    def harmless(self) -> Flags:
        """The sentence beside an unsafe one is mostly on the same matter."""
        unsafe = np.array([is_unsafe(text, self._language) for text in self._columns.texts])
        return self.allowed & ~_with_neighbours(unsafe)

    @cached_property
    def safe(self) -> Flags:
        """No trailer needs to go beyond these, unless its episode is very short."""
        promo, texts = self._columns.score("promo"), self._columns.texts
        doubted = (promo >= self._config.promo_doubt) | _with_neighbours(promo >= YES)
        doubted |= self._between_promos()
        recurring = np.array(self._avoid.recurring(texts))
        return np.asarray(self.harmless & ~doubted & ~recurring & ~retakes(texts))

    def _between_promos(self) -> Flags:
        """The middle of a host's improvised ad sounds like any other talk, and is often funny."""
        columns, config = self._columns, self._config
        between = np.zeros(len(columns), bool)
        for before, after in pairwise(np.flatnonzero(columns.score("promo") >= YES)):
            left, resumed = columns.end[before], columns.start[after]
            between[before:after] = left > config.pre_roll and resumed - left < config.ad_break
        return between

    @cached_property
    def spoilers(self) -> Flags:
        """How a narrative episode turns out, and all that is said after."""
        columns = self._columns
        told = np.cumsum(columns.words * (columns.score("story") >= YES))
        is_story = narrativity(columns.sentences) >= self._config.narrative
        return np.asarray(is_story & (told > (1 - self._config.ending) * told[-1]))

    def relaxation_levels(self, opening_only: bool) -> list[Flags]:
        """Each applies only if the length cannot be filled under the one before."""
        columns = self._columns
        chatter = (columns.score("housekeeping") >= YES) & (columns.score("overview") < YES)
        risky = columns.score("unsafe") >= self._config.unsafe_doubt
        sound = ~risky & ~announcements(columns.texts)
        # An intro is transcribed only as far as it needs, so its last words are no ending.
        late = np.cumsum(columns.end - columns.start) > OPENING_SECONDS
        in_reach = self.safe & ~(late if opening_only else self.spoilers)
        content = columns.score("promo") < YES
        last_resorts = (self.harmless & content, self.allowed & content, self.allowed)
        last = next(filter(np.any, last_resorts), self.allowed)
        return [in_reach & sound & ~chatter, in_reach & sound, in_reach, self.safe, last]
