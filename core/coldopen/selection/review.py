"""Why a person should listen before publishing."""

from collections.abc import Iterator, Sequence
from statistics import fmean

import numpy as np

from coldopen.analysis import YES
from coldopen.columns import Columns
from coldopen.edit_list import Clip
from coldopen.selection.config import SelectionConfig
from coldopen.selection.critic import Verdict
from coldopen.styles import WITH_LEAD, Style
from coldopen.text.sensitive import is_unsafe

_MOSTLY = 0.8
_DEFECTS = {
    "unclear": "No passage clearly says what the episode is about.",
    "dangling": "A clip may not make sense on its own.",
    "unfinished": "A clip may stop before its point.",
    "dull": "A clip may be too dull to draw a listener in.",
    "scattered": "The clips may not belong together.",
}


def doubts(
    clips: Sequence[Clip],
    columns: Columns,
    language: str,
    style: Style,
    verdict: Verdict | None,
    config: SelectionConfig,
) -> Iterator[str]:
    is_ad = columns.score("promo") >= YES
    said = verdict or {}
    if np.average(is_ad, weights=columns.words) >= _MOSTLY:
        yield "This file may be only an advertisement."
    if any(is_ad[slice(*clip.sentences)].any() for clip in clips) or said.get("promo", 0) > 0:
        yield "A clip may be an advertisement."
    risky = any(columns.score("unsafe")[slice(*clip.sentences)].max() >= YES for clip in clips)
    named = any(is_unsafe(clip.text, language) for clip in clips)
    if risky or named or said.get("unsafe", 0) > 0:
        yield "A clip may hold talk that is not fit to autoplay."
    if said and said["publish"] < config.review_below:
        apt = [d for d in _DEFECTS if d != "unclear" or style in WITH_LEAD]
        yield _DEFECTS[max(apt, key=said.__getitem__)]
    if fmean(word.confidence for clip in clips for word in clip.words) < config.unclear_words:
        yield "The speech was hard to recognise, so words and cuts may be wrong."
