"""What a trailer may not hold and where a clip may not run, from the strictest rules down."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from coldopen.analysis import YES
from coldopen.columns import Columns, Flags, Numbers, is_shows_own
from coldopen.selection.exclusions import Avoid
from coldopen.structure.chapters.starts import chapter_starts
from coldopen.structure.scenes.segmentation import scene_starts
from coldopen.structure.stories import narrativity, story_spans

OPENING_SECONDS = 720  # Of speech. An intro comes from no later than this.
MAX_PAUSE_SECONDS = 2.5  # A longer silence is cut out.
# Leaving out a good sentence costs little and airing an ad costs a lot, so doubt is enough.
_PROMO_DOUBT = 0.1
_PROMO_MARGIN = 2  # Sentences on either side of an ad, where its lead-in and tag line hide.
_MARGIN_DOUBT = 0.02
_BEFORE_AD_SECONDS, _AFTER_AD_SECONDS = 30, 60
_PRE_ROLL_SECONDS = 90
_NARRATIVE = 0.5  # The narrativity from which an episode is a story, and so has an ending.
_ENDING_SHARE = 0.25  # Of its story's words.


@dataclass(frozen=True)
class Rules:
    """Each array has a row a sentence."""

    usable: Flags
    breaks: Flags  # No clip runs on into this sentence.
    may_end: Flags
    usual_lengths: bool = False


def relaxation_levels(
    columns: Columns, language: str, avoid: Avoid, intro: bool
) -> Iterator[Rules]:
    """The next rules apply only if the length cannot be filled under these."""
    every = np.ones(len(columns), np.bool_)
    allowed = ~np.array(avoid.blocked(columns.texts))
    promo = columns.score("promo")
    is_ad = promo >= YES
    near_ad = np.convolve(is_ad, np.ones(2 * _PROMO_MARGIN + 1))[_PROMO_MARGIN:-_PROMO_MARGIN] > 0
    safe = allowed & (promo < np.where(near_ad, _MARGIN_DOUBT, _PROMO_DOUBT))
    safe &= ~np.array(avoid.recurring(columns.texts))
    chatter = (columns.score("housekeeping") >= YES) & (columns.score("overview") < YES)
    # An intro is heard only as far as it needs, so the last of what was heard is no ending.
    beyond = np.cumsum(columns.end - columns.start) > OPENING_SECONDS if intro else ending(columns)
    pauses = columns.pause_before > MAX_PAUSE_SECONDS
    changes = ~every
    for starts in (chapter_starts, scene_starts):
        changes[starts(columns.sentences, language)] = True

    preferred = safe & ~chatter & ~beyond & ~_pre_roll(columns) & ~_beside_an_ad(columns)
    strict = Rules(preferred, pauses | changes, ~_before_the_point(columns))
    yield replace(strict, usual_lengths=True)
    yield strict
    yield Rules(safe & ~beyond, pauses, every)
    yield Rules(safe, pauses, every)
    yield Rules(allowed & (~is_ad | is_ad.all()), pauses, every)


def _pre_roll(columns: Columns) -> Flags:
    """A trailer for another show sounds like an introduction, until it says where to listen.

    So what leads up to an early ad is in doubt, if the show is opened only after it.
    """
    early = columns.start < columns.start[0] + _PRE_ROLL_SECONDS
    doubted = np.flatnonzero(early & (columns.score("promo") >= _PROMO_DOUBT))
    ad = doubted[0] if len(doubted) else 0
    greeted = (columns.score("housekeeping")[:ad] >= YES).any()
    introduced_later = columns.score("overview")[ad:].max() >= YES
    return (np.arange(len(columns)) < ad) & bool(introduced_later and not greeted)


def _beside_an_ad(columns: Columns) -> Flags:
    """A host's read can grow out of talk that scores as content, and trail off into it."""
    is_ad = columns.score("promo") >= YES
    shows_own = is_shows_own(columns.score("overview"), columns.score("housekeeping"))

    def shadow(times: Numbers, seconds: float, way: int) -> Flags:
        """Within that time of an ad in one direction, with no sure part of the show between."""
        ad, show = (
            np.maximum.accumulate(np.where(marked, way * times, -np.inf)[::way])[::way]
            for marked in (is_ad, shows_own & ~is_ad)
        )
        return np.asarray((ad > show) & (way * times < ad + seconds))

    return shadow(columns.end, _AFTER_AD_SECONDS, 1) | shadow(columns.start, _BEFORE_AD_SECONDS, -1)


def ending(columns: Columns) -> Flags:
    """How a narrative episode turns out, and all that is said after."""
    if narrativity(columns.sentences) < _NARRATIVE:
        return np.zeros(len(columns), np.bool_)
    told = np.cumsum(columns.words * (columns.score("story") >= YES))
    return np.asarray(told > (1 - _ENDING_SHARE) * told[-1])


def _before_the_point(columns: Columns) -> Flags:
    """Sentences that a story goes on from, unless they finish a thought of their own."""
    going_on = np.zeros(len(columns), np.bool_)
    for first, stop in story_spans(columns.sentences):
        going_on[first : stop - 1] = True
    return going_on & (columns.score("conclusive") < YES)
