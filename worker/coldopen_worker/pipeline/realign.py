"""Hears the chosen clips again: to time a subtitle file's words, or to get better ones."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from statistics import median

from coldopen.edit_list import Clip
from coldopen.errors import MisfitError
from coldopen.spans import Span
from coldopen.text.terms import terms
from coldopen.transcript import Timing, Transcript, Word
from coldopen_models.speech.recognizer import Recognizer

# Seconds heard on each side of a clip, and how alike the texts must be. The second look finds
# clips that an inserted ad has moved, and asks more because it has more chances of a false match.
NEAR_LOOK = (4.0, 0.4)
FAR_LOOK = (60.0, 0.6)
EDGE_SECONDS = 1.0
# An inserted ad moves all that follows it, so the end of a transcript tells the most.
PROBE_PLACES = (0.1, 0.35, 0.6, 0.9, 0.98)
PROBE_WORDS = 25
COVERED = 0.85  # Of the audio; closing music and a last ad need no words.
EXACT_SECONDS = 0.3
MENDABLE_SECONDS = 0.9  # A cut finds its pause from this far away.
NOTABLE_DRIFT_SHARE, NOTABLE_DRIFT_SECONDS = 0.1, 3.0
MISFIT = (
    "The transcript does not fit this audio: its words are not heard at or near its times. "
    "Give the transcript of this very file, or leave it out."
)


def relisten(
    source: Path, clips: Sequence[Clip], recognizer: Recognizer, language: str, timing: Timing
) -> tuple[Clip, ...]:
    """The clips in their own wording, at measured times. Those that have them stay as they are."""
    if timing != "cues":
        return tuple(clips)
    found = _find(source, clips, recognizer, language, *NEAR_LOOK)
    lost = [clip for clip in clips if clip not in found]
    found |= _find(source, lost, recognizer, language, *FAR_LOOK)
    lost = [clip for clip in lost if clip not in found]
    moved = any(abs(new.start - old.start) > NEAR_LOOK[0] for old, new in found.items())
    # A clip that is merely hard to hear keeps its times, while the others vouch for them.
    if lost and (moved or _letters(lost) * 2 >= _letters(clips)):
        raise MisfitError(MISFIT)
    return tuple(sorted((found.get(clip, clip) for clip in clips), key=lambda clip: clip.start))


def drift(planned: float, made: float) -> tuple[str, ...]:
    """A warning, if the clips as heard are much longer or shorter than their times said."""
    if abs(made - planned) <= max(NOTABLE_DRIFT_SHARE * planned, NOTABLE_DRIFT_SECONDS):
        return ()
    return (
        f"The trailer lasts {made:.0f} s instead of {planned:.0f} s, "
        "because the transcript's times were inexact.",
    )


def reword(
    source: Path, clips: Sequence[Clip], recognizer: Recognizer, language: str
) -> tuple[Clip, ...]:
    """The clips in a stronger model's words and times, wherever it can find them."""
    if recognizer.only_language() not in (None, language):
        return tuple(clips)
    found = _find(source, clips, recognizer, language, *NEAR_LOOK, as_heard=True)
    return tuple(found.get(clip, clip) for clip in clips)


def align_transcript(
    source: Path, transcript: Transcript, duration: float, recognizer: Recognizer
) -> Transcript | None:
    """A publisher's transcript, if its words are heard at its times throughout this very file."""
    words = transcript.words
    if not COVERED * duration <= words[-1].start <= duration:
        return None
    firsts = sorted({int(place * max(len(words) - PROBE_WORDS, 0)) for place in PROBE_PLACES})
    probes = [Clip(words[first : first + PROBE_WORDS], Span(0, duration)) for first in firsts]
    found = _find(source, probes, recognizer, transcript.language, *NEAR_LOOK)
    # One may be lost under music, so long as the last vouches for it.
    if len(found) < max(len(probes) - 1, 1) or probes[-1] not in found:
        return None
    shifts = [_shift(probe, heard) for probe, heard in found.items()]
    # Word times that are slightly off are no better than cues, whose clips are heard again.
    timing: Timing = transcript.timing if max(shifts) <= EXACT_SECONDS else "cues"
    return replace(transcript, timing=timing, duration=duration)


def ends_on_time(source: Path, transcript: Transcript, recognizer: Recognizer) -> bool:
    """Whether a transcript's last words are heard at its times, which vouches for the rest."""
    if recognizer.only_language() not in (None, transcript.language):
        return True  # This model could not tell.
    last = transcript.words[-PROBE_WORDS:]
    probe = Clip(last, Span(last[0].start, last[-1].end))
    heard = _find(source, [probe], recognizer, transcript.language, *NEAR_LOOK).get(probe)
    return heard is not None and _shift(probe, heard) <= MENDABLE_SECONDS


def _shift(given: Clip, heard: Clip) -> float:
    pairs = zip(given.words, heard.words, strict=True)
    return median(abs(new.start - old.start) for old, new in pairs)


def _with_edges(heard: Sequence[Word], clip: Clip) -> tuple[Word, ...]:
    """Heard in less context, a clip may lose its opening capital or its closing stop."""
    words = list(heard)
    for edge in (0, -1):
        if terms(words[edge].text) == terms(clip.words[edge].text):
            words[edge] = replace(words[edge], text=clip.words[edge].text)
    return tuple(words)


def _letters(clips: Sequence[Clip]) -> int:
    return sum(len(clip.text) for clip in clips)


def _find(
    source: Path,
    clips: Sequence[Clip],
    recognizer: Recognizer,
    language: str,
    margin: float,
    likeness: float,
    as_heard: bool = False,
) -> dict[Clip, Clip]:
    from coldopen_models.speech.matching import match

    spans = [Span(max(clip.start - margin, 0), clip.end + margin) for clip in clips]
    heard = _hear(source, spans, recognizer, language) if clips else []
    found = {}
    for clip, span in zip(clips, spans, strict=True):
        near = [word for word in heard if span.start < word.end and word.start < span.end]
        matched = match(clip.words, near)
        start, end = matched.words[0].start, matched.words[-1].end
        # A match at the very edge of what was heard may go on beyond it.
        inside = (not span.start or start > span.start + EDGE_SECONDS) and (
            end < span.end - EDGE_SECONDS
        )
        if inside and matched.likeness >= likeness:
            # A neighbour that was cut off may go unheard, so no word is no proof of silence.
            room = Span(
                max((word.end for word in near if word.end <= start), default=span.start and start),
                min((word.start for word in near if word.start >= end), default=end),
            )
            within = tuple(word for word in near if start <= word.start and word.end <= end)
            words = _with_edges(within, clip) if as_heard and within else matched.words
            found[clip] = replace(clip, words=words, room=room)
    return found


def _hear(source: Path, spans: list[Span], recognizer: Recognizer, language: str) -> list[Word]:
    from coldopen.audio.decode import read_speech
    from coldopen_models.speech.windows import BATCH_WINDOWS, FRAME_SECONDS, pack

    # Audio that two clips share is heard once, so that they agree on the cut between them.
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and span.start <= joined[-1].end:
            joined[-1] = Span(joined[-1].start, max(span.end, joined[-1].end))
        else:
            joined.append(Span(span.start // FRAME_SECONDS * FRAME_SECONDS, span.end))
    decoder = recognizer.decoder(language)
    windows = [
        window
        for span, audio in zip(joined, read_speech(source, joined), strict=True)
        for window in pack(recognizer.voice.frames([audio], round(span.start / FRAME_SECONDS)))
    ]
    starts = range(0, len(windows), BATCH_WINDOWS)
    batches = [decoder.hear(windows[first : first + BATCH_WINDOWS]) for first in starts]
    return list(chain.from_iterable(batch.result() for batch in batches))
