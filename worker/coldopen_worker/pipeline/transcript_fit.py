"""Whether a transcript that was given is that of this very audio, at the right times."""

from dataclasses import replace
from pathlib import Path
from statistics import median

from coldopen.edit_list import Clip
from coldopen.spans import Span
from coldopen.transcript import Timing, Transcript
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline.locate import NEAR_LOOK, find_clips, understands

# An inserted ad moves all that follows it, so the end of a transcript tells the most.
PROBE_PLACES = (0.1, 0.35, 0.6, 0.9, 0.98)
PROBE_WORDS = 25
COVERED = 0.85  # Of the audio; closing music and a last ad need no words.
EXACT_SECONDS = 0.3
MENDABLE_SECONDS = 0.9  # A cut finds its pause from this far away.


def align_transcript(
    source: Path, transcript: Transcript, duration: float, recognizer: Recognizer
) -> Transcript | None:
    """A publisher's transcript, if its words are heard at its times throughout this very file."""
    words = transcript.words
    if not COVERED * duration <= words[-1].start <= duration:
        return None
    firsts = sorted({int(place * max(len(words) - PROBE_WORDS, 0)) for place in PROBE_PLACES})
    probes = [Clip(words[first : first + PROBE_WORDS], Span(0, duration)) for first in firsts]
    found = find_clips(source, probes, recognizer, transcript.language, *NEAR_LOOK)
    # One may be lost under music, so long as the last vouches for it.
    if len(found) < max(len(probes) - 1, 1) or probes[-1] not in found:
        return None
    shifts = [_shift(probe, heard) for probe, heard in found.items()]
    # Word times that are slightly off are no better than cues, whose clips are heard again.
    timing: Timing = transcript.timing if max(shifts) <= EXACT_SECONDS else "cues"
    return replace(transcript, timing=timing, duration=duration)


def ends_on_time(source: Path, transcript: Transcript, recognizer: Recognizer) -> bool:
    """Whether a transcript's last words are heard at its times, which vouches for the rest."""
    if not understands(recognizer, transcript.language):
        return True  # This model could not tell.
    last = transcript.words[-PROBE_WORDS:]
    probe = Clip(last, Span(last[0].start, last[-1].end))
    heard = find_clips(source, [probe], recognizer, transcript.language, *NEAR_LOOK).get(probe)
    return heard is not None and _shift(probe, heard) <= MENDABLE_SECONDS


def _shift(given: Clip, heard: Clip) -> float:
    pairs = zip(given.words, heard.words, strict=True)
    return median(abs(new.start - old.start) for old, new in pairs)
