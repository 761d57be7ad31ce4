"""Kinds of trailer and video. Apart from the options, so that `--help` imports no pydantic."""

from enum import StrEnum


class Style(StrEnum):
    TRAILER = "trailer"  # What the episode is about, then its strongest moments.
    HIGHLIGHTS = "highlights"  # The strongest moments alone, like a cold open.
    INTRO = "intro"  # PodSumm's summary from the opening.
    SOUNDBITE = "soundbite"  # One continuous passage.


WITH_LEAD = (Style.TRAILER, Style.INTRO)  # They set out to say what the episode is about.


class Aspect(StrEnum):
    """A video's width to its height."""

    PORTRAIT = "9:16"
    SQUARE = "1:1"
    LANDSCAPE = "16:9"


class Picture(StrEnum):
    SOURCE = "source"  # The episode's own, if it is a video; otherwise the cover.
    COVER = "cover"
