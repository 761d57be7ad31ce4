"""Reads the sound around clips, and settles where each is cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from coldopen.audio.cuts import SURROUND_SECONDS, find_cut
from coldopen.audio.decode import FULL_RATE, read_full_quality
from coldopen.audio.reader import Audio, Samples
from coldopen.audio.resample import filtered
from coldopen.edit_list import Clip
from coldopen.errors import MisfitError
from coldopen.spans import Span, to_samples

RUMBLE_HERTZ = 50  # Below voices. An offset or rumble would hide pauses and thump at cuts.
MAX_OVERRUN_SECONDS = 1.0  # A last cue or word may be reported to end after the audio does.
MIN_CLIP_SECONDS = 0.06
MAX_JOINED_PAUSE_SECONDS = 1.0
_EDGE_WORDS = 12


@dataclass(frozen=True, slots=True)
class Excerpt:
    start: float
    samples: Samples

    @property
    def span(self) -> Span:
        return Span(self.start, self.start + self.samples.shape[1] / FULL_RATE)

    def crop(self, span: Span) -> Samples:
        first, stop = (to_samples(time - self.start, FULL_RATE) for time in (span.start, span.end))
        return self.samples[:, max(first, 0) : stop]


def _read(source: Audio, spans: Sequence[Span]) -> Iterator[Excerpt]:
    wide = [Span(max(0, s.start - SURROUND_SECONDS), s.end + SURROUND_SECONDS) for s in spans]
    found = read_full_quality(source, wide)
    for span, around in zip(spans, wide, strict=True):
        excerpt = Excerpt(around.start, found.pop(0))
        if excerpt.span.end <= max(span.start + MIN_CLIP_SECONDS, span.end - MAX_OVERRUN_SECONDS):
            minutes, seconds = divmod(round(span.end), 60)
            raise MisfitError(
                f"The transcript does not fit this audio, which ends before its words at "
                f"{minutes}:{seconds:02}."
            )
        clean = filtered(excerpt.samples, FULL_RATE, f"highpass=f={RUMBLE_HERTZ}")
        yield replace(excerpt, samples=clean)


def _cut(clip: Clip, excerpt: Excerpt) -> Clip:
    cut_in, cut_out = clip.cut_in, clip.cut_out
    if cut_in is None or cut_out is None:
        found = find_cut(excerpt.samples, FULL_RATE, excerpt.span, clip)
        cut_in = found.start if cut_in is None else cut_in
        cut_out = found.end if cut_out is None else cut_out
    cut_out = min(max(cut_out, cut_in + MIN_CLIP_SECONDS), excerpt.span.end)
    return replace(clip, cut_in=round(cut_in, 3), cut_out=round(cut_out, 3))


def _played_through(asked: Sequence[Clip], cut: list[Clip]) -> tuple[Clip, ...]:
    """Clips that follow each other in the episode keep their own pause, with no cut in it."""
    for number, (before, after) in enumerate(pairwise(asked)):
        adjacent = (before.end, before.room.end) == (after.room.start, after.start)
        if adjacent and after.start - before.end <= MAX_JOINED_PAUSE_SECONDS:
            if before.cut_out is None:
                cut[number] = replace(cut[number], cut_out=cut[number + 1].cut_in)
            elif after.cut_in is None:
                cut[number + 1] = replace(cut[number + 1], cut_in=before.cut_out)
    return tuple(cut)


def read_clips(source: Audio, clips: Sequence[Clip]) -> list[tuple[Clip, Excerpt]]:
    """Each clip with both of its cuts, and its sound with some to spare on either side."""
    excerpts = list(_read(source, [clip.cut for clip in clips]))
    cut = _played_through(clips, [*map(_cut, clips, excerpts)])
    return list(zip(cut, excerpts, strict=True))


def find_cuts(source: Audio, clips: Sequence[Clip]) -> tuple[Clip, ...]:
    """The same cuts from the sound at the clips' edges alone, however long they are."""
    cut = list(clips)
    for number, clip in enumerate(clips):
        if clip.cut_in is None or clip.cut_out is None:
            edges = [
                replace(clip, words=clip.words[:_EDGE_WORDS], cut_out=None),
                replace(clip, words=clip.words[-_EDGE_WORDS:], cut_in=None),
            ]
            first, last = map(_cut, edges, _read(source, [edge.cut for edge in edges]))
            cut[number] = replace(clip, cut_in=first.cut_in, cut_out=last.cut_out)
    return _played_through(clips, cut)
