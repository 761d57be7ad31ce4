"""Hears the chosen clips again, to time a subtitle file's words."""

from collections.abc import Sequence
from dataclasses import replace

from coldopen.audio.reader import Audio
from coldopen.edit_list import CONTEXT_WORDS, Clip
from coldopen.errors import MisfitError
from coldopen.spans import Span
from coldopen.transcript import Timing, shifted
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline.locate import FAR_LOOK, NEAR_LOOK, find_clips

NOTABLE_DRIFT_SHARE, NOTABLE_DRIFT_SECONDS = 0.1, 3.0
MISFIT = (
    "The transcript does not fit this audio: its words are not heard at or near its times. "
    "Give the transcript of this very file, or leave it out."
)


def relisten(
    source: Audio, clips: Sequence[Clip], recognizer: Recognizer, language: str, timing: Timing
) -> tuple[Clip, ...]:
    """The clips in their own wording, at measured times. Those that have them stay as they are."""
    if timing != "cues":
        return tuple(clips)
    found = find_clips(source, clips, recognizer, language, *NEAR_LOOK)
    lost = [clip for clip in clips if clip not in found]
    found |= find_clips(source, lost, recognizer, language, *FAR_LOOK)
    lost = [clip for clip in lost if clip not in found]
    moved = any(abs(new.start - old.start) > NEAR_LOOK[0] for old, new in found.items())
    if moved:  # In a long stretch Whisper may skip a sentence that it hears in a short one.
        likely = {clip: _moved_with_nearest(clip, found) for clip in lost}
        heard = find_clips(source, [*likely.values()], recognizer, language, *NEAR_LOOK)
        for clip, there in likely.items():
            if skipped := heard.get(there):
                found = {old: _beside(new, skipped) for old, new in found.items()} | {clip: skipped}
        lost = [clip for clip in lost if clip not in found]
    # A clip that is merely hard to hear keeps its times, while the others vouch for them.
    if lost and (moved or _letters(lost) * 2 >= _letters(clips)):
        raise MisfitError(MISFIT)
    return tuple(found.get(clip, clip) for clip in clips)


def _moved_with_nearest(clip: Clip, found: dict[Clip, Clip]) -> Clip:
    nearest = min(found, key=lambda other: abs(other.start - clip.start))
    by = max(found[nearest].start - nearest.start, -clip.start)
    return replace(clip, words=tuple(shifted(clip.words, by)))


def _beside(clip: Clip, skipped: Clip) -> Clip:
    """The clip, with words that were missed in what seemed to be the pause before or after it."""
    if clip.end <= skipped.start < clip.room.end:
        room = Span(clip.room.start, skipped.start)
        return replace(clip, room=room, after=skipped.words[:CONTEXT_WORDS])
    if clip.room.start < skipped.end <= clip.start:
        room = Span(skipped.end, clip.room.end)
        return replace(clip, room=room, before=skipped.words[-CONTEXT_WORDS:])
    return clip


def drift(planned: float, made: float) -> tuple[str, ...]:
    """A warning, if the clips as heard are much longer or shorter than their times said."""
    if abs(made - planned) <= max(NOTABLE_DRIFT_SHARE * planned, NOTABLE_DRIFT_SECONDS):
        return ()
    return (
        f"The trailer lasts {made:.0f} s instead of {planned:.0f} s, "
        "because the transcript's times were inexact.",
    )


def _letters(clips: Sequence[Clip]) -> int:
    return sum(len(clip.text) for clip in clips)
