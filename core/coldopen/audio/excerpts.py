"""Reads the sound around clips, and settles where each is cut."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from coldopen.audio.cuts import SURROUND_SECONDS, Edge, edge_time, find_cut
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


def _edge(clip: Clip, edge: Edge) -> Span:
    given = clip.cut_in if edge == "in" else clip.cut_out
    time = edge_time(clip, edge) if given is None else given
    return Span(time - SURROUND_SECONDS, time + SURROUND_SECONDS)


def _cut(clip: Clip, opening: Excerpt, ending: Excerpt) -> Clip:
    def find(excerpt: Excerpt, edge: Edge) -> float:
        span = _edge(clip, edge)
        return find_cut(excerpt.crop(span), FULL_RATE, max(span.start, excerpt.start), clip, edge)

    cut_in = find(opening, "in") if clip.cut_in is None else clip.cut_in
    cut_out = find(ending, "out") if clip.cut_out is None else clip.cut_out
    cut_out = min(max(cut_out, cut_in + MIN_CLIP_SECONDS), ending.span.end)
    cut_in = max(0, min(cut_in, cut_out - MIN_CLIP_SECONDS))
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
    cut = _played_through(clips, [*map(_cut, clips, excerpts, excerpts)])
    return list(zip(cut, excerpts, strict=True))


def _ends(clip: Clip) -> tuple[Span, Span]:
    """What must be heard of it to cut it."""
    start, end = clip.cut.start, clip.cut.end
    return Span(start, max(start, min(clip.words[0].end, end))), Span(max(start, end - 1), end)


def find_cuts(source: Audio, clips: Sequence[Clip]) -> tuple[Clip, ...]:
    """The same cuts from the sound at the clips' edges alone, however long they are."""
    uncut = [clip for clip in clips if clip.cut_in is None or clip.cut_out is None]
    edges = [edge for clip in uncut for edge in _ends(clip)]
    excerpts = _read(source, edges) if edges else iter(())
    found = {clip: _cut(clip, next(excerpts), next(excerpts)) for clip in uncut}
    return _played_through(clips, [found.get(clip, clip) for clip in clips])
