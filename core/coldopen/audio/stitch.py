"""Rendering an edit list's clips as one audio file."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median_high

import numpy as np

from coldopen.audio.cuts import sounding
from coldopen.audio.decode import FULL_RATE, Media
from coldopen.audio.encoders import encoder_for
from coldopen.audio.excerpts import Excerpt, read_clips
from coldopen.audio.loudness import SILENT_LUFS, amplitude, lufs
from coldopen.audio.mastering import master
from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.reader import Audio, Samples
from coldopen.audio.resample import OPPOSED, correlation, to_mono
from coldopen.audio.room_tone import room_tone, tone_spectrum
from coldopen.audio.show_sound import NO_SOUND, ShowSound
from coldopen.edit_list import Clip, EditList
from coldopen.errors import NoSpeechError
from coldopen.formats.decoding import with_strays_read
from coldopen.spans import Span, to_samples
from coldopen.transcript import Word, shifted

with warnings.catch_warnings(action="ignore"):  # pydub misses an ffmpeg program that is not used.
    from pydub import AudioSegment

LOPSIDED_DB = 10
MAX_LIFT_DB = 30  # A clip further below the others holds only noise.
MIN_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.4, 0.8
MIN_FADE_SECONDS, MAX_FADE_SECONDS = 0.005, 0.06
EDGE_SAMPLES = to_samples(MAX_FADE_SECONDS, FULL_RATE)
INTEGER_SCALE = 2**30


@dataclass(frozen=True, slots=True)
class _Take:
    """Clips with no pause between them. Its times count from its first sample."""

    clips: tuple[Clip, ...]
    words: tuple[Word, ...]
    speech: Span  # From the first sound to the last.
    samples: Samples
    tone: Samples  # The room's spectrum.

    @property
    def lead(self) -> float:
        return self.speech.start

    @property
    def tail(self) -> float:
        return len(self.samples[0]) / FULL_RATE - self.speech.end


def stitch(
    source: Audio,
    media: Media,
    clips: Sequence[Clip],
    output: Path,
    title: str,
    sound: ShowSound = NO_SOUND,
) -> tuple[tuple[Word, ...], float, tuple[Clip, ...]]:
    """Write the trailer of the episode called `title`, in the format of the output's suffix.

    Returns its timed words, one for each of the clips', its length, and the clips with their cuts.
    """
    takes = _levelled(_takes(source, clips))
    cut = tuple(clip for take in takes for clip in take.clips)
    samples, words = _join(takes, EditList(tuple(clips)).duration)
    del takes  # Mastering needs the memory.
    samples, words = sound.mix(samples, words)
    tags = media.tags | {"title": trailer_title(title)}
    data = master(samples, tags, media.cover, encoder_for(output))
    with atomic_write(output) as draft:
        draft.write_bytes(data)
    return words, samples.shape[1] / FULL_RATE, cut


def trailer_title(episode: str) -> str:
    return f"Trailer: {with_strays_read(episode)}" if episode else "Trailer"


def _runs_on(before: Clip, after: Clip) -> bool:
    return before.cut_out == after.cut_in


def _takes(source: Audio, clips: Sequence[Clip]) -> list[_Take]:
    groups: list[list[tuple[Clip, Excerpt]]] = []
    for clip, excerpt in read_clips(source, clips):
        if not groups or not (clip.joined or _runs_on(groups[-1][-1][0], clip)):
            groups.append([])
        groups[-1].append((clip, excerpt))
    return [_take(groups.pop(0)) for _ in range(len(groups))]


def _take(group: Sequence[tuple[Clip, Excerpt]]) -> _Take:
    clips = tuple(clip for clip, _ in group)
    parts: list[Samples] = []
    words: list[Word] = []
    for number, (clip, excerpt) in enumerate(group):
        part = excerpt.crop(clip.cut)
        if number and not _runs_on(clips[number - 1], clip):  # A splice would click.
            parts[-1] = _faded(parts[-1], 0, MIN_FADE_SECONDS)
            part = _faded(part, MIN_FADE_SECONDS, 0)
        elapsed = sum(earlier.shape[1] for earlier in parts) / FULL_RATE
        words += shifted(_within(clip.words, clip.cut), elapsed - clip.cut.start)
        parts.append(part)
    samples = _centred(np.concatenate(parts, axis=1))
    speech = sounding(samples, FULL_RATE)
    words = _within(words, speech)
    words[0] = replace(words[0], text=" " + words[0].text.lstrip(), start=speech.start)
    words[-1] = replace(words[-1], end=speech.end)
    return _Take(clips, tuple(words), speech, samples, tone_spectrum(group[0][1].samples))


def _within(words: Sequence[Word], span: Span) -> list[Word]:
    def place(time: float) -> float:
        return min(max(time, span.start), span.end)

    return [replace(word, start=place(word.start), end=place(word.end)) for word in words]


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
    scaled = ((take, np.float32(gain / peak)) for take, gain in pairs)
    return [replace(take, samples=take.samples * by, tone=take.tone * by) for take, by in scaled]


def _segment(samples: Samples) -> AudioSegment:
    data = (samples.clip(-1.9, 1.9) * INTEGER_SCALE).astype(np.int32).tobytes("F")
    return AudioSegment(data, sample_width=4, frame_rate=FULL_RATE, channels=2)


def _samples(segment: AudioSegment) -> Samples:
    """An edge's worth: pydub counts in milliseconds, and may drop a sample."""
    integers = np.frombuffer(segment.raw_data, np.int32).reshape(-1, 2).T[:, :EDGE_SAMPLES]
    integers = np.pad(integers, ((0, 0), (0, EDGE_SAMPLES - integers.shape[1])), "edge")
    return integers.astype(np.float32) / np.float32(INTEGER_SCALE)


def _faded(samples: Samples, in_seconds: float, out_seconds: float) -> Samples:
    """Only the ends go through pydub, which copies all that it is given at every step."""
    if samples.shape[1] < 2 * EDGE_SAMPLES:
        return samples
    head, middle, tail = np.split(samples, [EDGE_SAMPLES, -EDGE_SAMPLES], axis=1)
    if in_seconds:
        head = _samples(_segment(head).fade_in(round(1000 * in_seconds)))
    if out_seconds:
        tail = _samples(_segment(tail).fade_out(round(1000 * out_seconds)))
    return np.concatenate([head, middle, tail], axis=1)


def _fade_seconds(quiet_seconds: float) -> float:
    return min(max(quiet_seconds, MIN_FADE_SECONDS), MAX_FADE_SECONDS)


def _join(takes: list[_Take], planned_seconds: float) -> tuple[Samples, tuple[Word, ...]]:
    """Give the takes equal pauses, as near as sounds natural to those of the planned length."""
    spare = planned_seconds - sum(take.speech.duration for take in takes)
    pause = min(max(spare / len(takes), MIN_PAUSE_SECONDS), MAX_PAUSE_SECONDS)
    following = [*takes[1:], takes[0]]
    gaps = [
        to_samples(max(0, pause - take.tail - after.lead), FULL_RATE)
        for take, after in zip(takes, following, strict=True)
    ]
    samples = np.zeros((2, sum(take.samples.shape[1] for take in takes) + sum(gaps)), np.float32)
    words: list[Word] = []
    start = 0
    for take, after, gap in zip(takes, following, gaps, strict=True):
        words += shifted(take.words, start / FULL_RATE)
        end = start + take.samples.shape[1]
        fades = _fade_seconds(take.tail), _fade_seconds(after.lead)
        samples[:, start:end] += _faded(take.samples, _fade_seconds(take.lead), fades[0])
        # The tone comes up as one take fades out, and goes down as the next fades in.
        rise, fall = (to_samples(seconds, FULL_RATE) for seconds in fades)
        first, stop = max(end - rise, 0), min(end + gap + fall, samples.shape[1])
        envelope = np.interp(np.arange(first, stop), [first, end, stop - fall, stop], [0, 1, 1, 0])
        tone = room_tone(take.tone, (take if after is takes[0] else after).tone, stop - first)
        samples[:, first:stop] += tone * np.sqrt(envelope)
        start = end + gap
    return samples, tuple(words)
