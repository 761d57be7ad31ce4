"""Rendering an edit list's clips as one MP3."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_high

import numpy as np

from coldopen.audio.cuts import SURROUND_SECONDS, Cut, find_cut
from coldopen.audio.decode import FULL_RATE, Media, read_full_quality
from coldopen.audio.loudness import SILENT_LUFS, amplitude, lufs
from coldopen.audio.mastering import master
from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.reader import Audio, Samples
from coldopen.audio.resample import OPPOSED, correlation, filtered, to_mono
from coldopen.edit_list import CLIP_OVERHEAD_SECONDS, Clip
from coldopen.errors import MisfitError, NoSpeechError
from coldopen.spans import Span, to_samples
from coldopen.transcript import Word

with warnings.catch_warnings(action="ignore"):  # pydub misses an ffmpeg program that is not used.
    from pydub import AudioSegment

RUMBLE_HERTZ = 50  # Below voices. An offset or rumble would hide pauses and thump at cuts.
LOPSIDED_DB = 10
MAX_LIFT_DB = 30  # A clip further below the others holds only noise.
MAX_JOINED_PAUSE_SECONDS = 1.0
MAX_OVERRUN_SECONDS = 1.0  # A last cue or word may be reported to end after the audio does.
MIN_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.4, 0.8
MIN_FADE_SECONDS, MAX_FADE_SECONDS = 0.005, 0.06
INTEGER_SCALE = 2**30


@dataclass(frozen=True, slots=True)
class _Take:
    words: tuple[Word, ...]
    cut: Cut
    samples: Samples

    @property
    def lead(self) -> float:
        return self.cut.speech.start - self.cut.kept.start

    @property
    def tail(self) -> float:
        return self.cut.kept.end - self.cut.speech.end


def stitch(
    source: Audio, media: Media, clips: Sequence[Clip], output: Path, title: str
) -> tuple[tuple[Word, ...], float]:
    """Write the trailer of the episode called `title`; return its timed words and its length."""
    planned = sum(clip.end - clip.start + CLIP_OVERHEAD_SECONDS for clip in clips)
    # No step's samples are given a name here, so that each is freed as the next ends.
    samples, words = _join(_levelled(_takes(source, _passages(clips))), planned)
    tags = media.tags | {"title": f"Trailer: {title}" if title else "Trailer"}
    data = master(samples, tags, media.cover)
    with atomic_write(output) as draft:
        draft.write_bytes(data)
    return words, samples.shape[1] / FULL_RATE


def _passages(clips: Sequence[Clip]) -> list[Clip]:
    """Clips that follow each other in the episode need no cut between them."""
    passages: list[Clip] = []
    for clip in clips:
        last = passages[-1] if passages else None
        if (
            last
            and (last.end, last.room.end) == (clip.room.start, clip.start)
            and clip.start - last.end <= MAX_JOINED_PAUSE_SECONDS
        ):
            passages[-1] = Clip(last.words + clip.words, Span(last.room.start, clip.room.end))
        else:
            passages.append(clip)
    return passages


def _takes(source: Audio, passages: Sequence[Clip]) -> list[_Take]:
    spans = [Span(max(0, p.start - SURROUND_SECONDS), p.end + SURROUND_SECONDS) for p in passages]
    excerpts = read_full_quality(source, spans)
    return [_take(clip, span, excerpts.pop(0)) for clip, span in zip(passages, spans, strict=True)]


def _take(clip: Clip, span: Span, excerpt: Samples) -> _Take:
    heard = Span(span.start, span.start + excerpt.shape[1] / FULL_RATE)
    if heard.end <= max(clip.start + MAX_FADE_SECONDS, clip.end - MAX_OVERRUN_SECONDS):
        minutes, seconds = divmod(round(clip.end), 60)
        raise MisfitError(
            f"The transcript does not fit this audio, which ends before its words at "
            f"{minutes}:{seconds:02}."
        )
    samples = filtered(excerpt, FULL_RATE, f"highpass=f={RUMBLE_HERTZ}")
    cut = find_cut(samples, FULL_RATE, heard, clip)
    start, end = (to_samples(t - heard.start, FULL_RATE) for t in (cut.kept.start, cut.kept.end))
    return _Take(clip.words, cut, _centred(samples[:, start:end]))


def _centred(samples: Samples) -> Samples:
    """Sound in one ear only, or that would vanish on one loudspeaker, goes to both alike."""
    weak, strong = sorted(np.einsum("cn,cn->c", samples, samples))
    if weak * amplitude(LOPSIDED_DB) ** 2 < strong or correlation(*samples) < OPPOSED:
        return np.repeat(to_mono(samples), 2, axis=0)
    return samples


def _levelled(takes: list[_Take]) -> list[_Take]:
    """The takes at one loudness, with the highest peak among them at full scale."""
    levels = [lufs(take.samples) for take in takes]
    if max(levels, default=SILENT_LUFS) == SILENT_LUFS:
        raise NoSpeechError("The audio is silent where the transcript has words.")
    usual = median_high(level for level in levels if level > SILENT_LUFS)
    gains = [amplitude(min(usual - level, MAX_LIFT_DB)) for level in levels]
    pairs = list(zip(takes, gains, strict=True))
    peak = max(gain * float(np.abs(take.samples).max(initial=0)) for take, gain in pairs)
    return [replace(take, samples=take.samples * np.float32(gain / peak)) for take, gain in pairs]


def _segment(samples: Samples) -> AudioSegment:
    data = (samples * INTEGER_SCALE).astype(np.int32).tobytes("F")
    return AudioSegment(data, sample_width=4, frame_rate=FULL_RATE, channels=2)


def _fade_milliseconds(quiet_seconds: float) -> int:
    return round(1000 * min(max(quiet_seconds, MIN_FADE_SECONDS), MAX_FADE_SECONDS))


def _samples(segment: AudioSegment) -> Samples:
    integers = np.frombuffer(segment.raw_data, np.int32).reshape(-1, 2).T
    return integers.astype(np.float32) / np.float32(INTEGER_SCALE)


def _faded(take: _Take) -> list[Samples]:
    """Only the ends go through pydub, which copies all that it is given at every step."""
    edge = to_samples(MAX_FADE_SECONDS, FULL_RATE)
    if take.samples.shape[1] < 2 * edge:
        return [take.samples]
    head, middle, tail = np.split(take.samples, [edge, -edge], axis=1)
    fading_in = _segment(head).fade_in(_fade_milliseconds(take.lead))
    fading_out = _segment(tail).fade_out(_fade_milliseconds(take.tail))
    return [_samples(fading_in), middle, _samples(fading_out)]


def _join(takes: list[_Take], planned_seconds: float) -> tuple[Samples, tuple[Word, ...]]:
    """Give the takes equal pauses, as near as sounds natural to those of the planned length."""
    spare = planned_seconds - sum(take.cut.speech.duration for take in takes)
    pause = min(max(spare / len(takes), MIN_PAUSE_SECONDS), MAX_PAUSE_SECONDS)
    parts: list[Samples] = []
    words: list[Word] = []
    for take, following in zip(takes, [*takes[1:], takes[0]], strict=True):
        elapsed = sum(part.shape[1] for part in parts) / FULL_RATE
        words += _moved(take, elapsed - take.cut.kept.start)
        gap = to_samples(pause - take.tail - following.lead, FULL_RATE)
        parts += [*_faded(take), np.zeros((2, gap), np.float32)]
    return np.concatenate(parts, axis=1), tuple(words)


def _moved(take: _Take, shift: float) -> list[Word]:
    def place(time: float) -> float:
        return round(min(max(time, take.cut.speech.start), take.cut.speech.end) + shift, 3)

    words = [replace(word, start=place(word.start), end=place(word.end)) for word in take.words]
    words[0] = replace(words[0], text=" " + words[0].text.lstrip(), start=place(0))
    words[-1] = replace(words[-1], end=place(take.cut.speech.end))
    return words
