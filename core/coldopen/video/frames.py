"""A video's frames: the backdrop, then the footage, the waveform and the captions."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from itertools import groupby

import av

from coldopen.audio.artwork import scaled
from coldopen.audio.reader import Samples
from coldopen.styles import Aspect
from coldopen.transcript import Transcript
from coldopen.video import backdrop
from coldopen.video.backdrop import Heading
from coldopen.video.canvas import Canvas, Pixels, Stencil
from coldopen.video.captions import Captions
from coldopen.video.footage import Footage, Shot
from coldopen.video.layouts import FRAMES, Layout, cover_layout, footage_layout
from coldopen.video.palette import Palette
from coldopen.video.waveform import Waveform

_RATE = Fraction(30)  # Frames a second.
_LEAST_RATE = 23  # That the platforms take.
_THUMBNAIL = 40  # Pixels each way, from which colours are taken.
_CARD_SECONDS = 1.0  # A shorter sting or tag keeps the footage, or the cover would only flash.


@dataclass(frozen=True, slots=True)
class Content:
    heading: Heading
    captions: Transcript
    samples: Samples
    cover: av.VideoFrame | None = None
    footage: Footage | None = None
    shots: Sequence[Shot] = ()


class _Design:
    """One layout, ready to be drawn at any time. Each frame is drawn over the one before."""

    def __init__(
        self, content: Content, aspect: Aspect, layout: Layout, colours: Palette, art: Pixels | None
    ) -> None:
        self.layout = layout
        self._still = backdrop.background(FRAMES[aspect], layout.picture, colours, art)
        self._heading = [*backdrop.heading_stencils(content.heading, layout, colours)]
        self._captions = Captions(content.captions, layout, colours)
        self._waveform = Waveform(content.samples, layout.waveform, colours.accent)
        self._canvas = self._still.copy()
        self._text: list[Stencil] = []

    def draw(self, seconds: float, picture: Canvas | None = None) -> Canvas:
        canvas, layout = self._canvas, self.layout
        text = self._heading + self._captions.at(seconds)
        # Text changes a few times a second, and costs more to paint than all the rest.
        stale = layout.overlaid or text != self._text
        for box in [layout.waveform, *(old.box for old in self._text if stale)]:
            canvas.restore(self._still, box)
        if picture:
            canvas.paste(picture, layout.picture)
        for stencil in (*self._waveform.at(seconds), *(text if stale else ())):
            canvas.paint(stencil)
        self._text = text
        return canvas


class Frames:
    def __init__(self, content: Content, aspect: Aspect) -> None:
        self._content, self._aspect = content, aspect
        # Footage at another rate than its own, or half of it, would judder.
        own = (content.footage.rate, content.footage.rate / 2) if content.footage else ()
        self.rate = next((rate for rate in own if _LEAST_RATE <= rate <= _RATE), _RATE)
        count = math.ceil(content.captions.duration * self.rate)
        self.times = [float(number / self.rate) for number in range(count)]
        picture, heading = content.cover, content.heading
        if not picture and content.footage:
            first = content.shots[0]
            picture = content.footage.still(first.shown.end + first.shift)
        self._palette = (
            Palette.of_picture(scaled(picture, _THUMBNAIL, _THUMBNAIL))
            if picture
            else Palette.for_name(heading.show or heading.title)
        )

    @property
    def filled(self) -> bool:
        """Whether footage takes the whole frame."""
        footage = self._content.footage
        return bool(footage and footage_layout(self._aspect, footage.ratio).overlaid)

    @cached_property
    def card(self) -> _Design:
        """With the cover. Footage gives way to it during the show's sting and tag."""
        cover = self._content.cover
        layout = cover_layout(self._aspect, cover.width / cover.height if cover else 1)
        box = layout.picture
        art = (
            scaled(cover, box.width, box.height) if cover else backdrop.stand_in(self._palette, box)
        )
        return _Design(self._content, self._aspect, layout, self._palette, art)

    def _shot_at(self, seconds: float) -> Shot | None:
        shots, duration = self._content.shots, self._content.captions.duration
        opens, closes = shots[0].shown.start, shots[-1].shown.end
        if seconds < opens > _CARD_SECONDS or seconds >= closes < duration - _CARD_SECONDS:
            return None
        return next((shot for shot in shots if seconds < shot.shown.end), shots[-1])

    def __iter__(self) -> Iterator[Canvas]:
        content, footage, times = self._content, self._content.footage, self.times
        if not footage:
            yield from map(self.card.draw, times)
            return
        layout = footage_layout(self._aspect, footage.ratio)
        design = _Design(content, self._aspect, layout, self._palette, None)
        for shot, run in groupby(times, self._shot_at):
            shown = list(run)
            if shot:
                pictures = footage.play([time + shot.shift for time in shown], layout.picture)
                yield from map(design.draw, shown, pictures)
            else:
                yield from map(self.card.draw, shown)
