"""Long stretches of an episode as MP3 files: one story, or the whole with its chapters.

They are streamed, since a story may last an hour, and keep the episode's own loudness.
"""

import math
import shutil
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from coldopen.audio import id3
from coldopen.audio.decode import FULL_RATE, Media, stream_full_quality
from coldopen.audio.excerpts import find_cuts
from coldopen.audio.mp3_writer import atomic_write, open_mp3
from coldopen.audio.reader import Audio, open_source
from coldopen.audio.resample import to_frame
from coldopen.edit_list import Clip
from coldopen.formats.decoding import with_strays_read
from coldopen.spans import Span, to_samples
from coldopen.structure.chapters.outline import Chapter

_FADE_SECONDS = 0.01


def export_clip(source: Audio, media: Media, clip: Clip, output: Path, title: str) -> None:
    """The clip, from the pause before it to the pause after it."""
    [clip] = find_cuts(source, [clip])
    with atomic_write(output) as draft:
        _encode(source, clip.cut, draft, media.tags | {"title": with_strays_read(title)})
        id3.add(draft, cover=media.cover)


def copy_with_chapters(
    source: Path, media: Media, chapters: Sequence[Chapter], output: Path
) -> None:
    """An MP3 keeps its sound and its other tags. Any other format is encoded as MP3."""
    with open_source(source) as opened:
        is_mp3 = opened.container.format.name == "mp3"
    with atomic_write(output) as draft:
        if is_mp3:
            shutil.copyfile(source, draft)
        else:
            title = {"title": media.title} if media.title else {}
            _encode(source, Span(0, math.inf), draft, media.tags | title)
        id3.add(draft, chapters=chapters, cover=None if is_mp3 else media.cover)


def _encode(source: Audio, span: Span, output: Path, tags: dict[str, str]) -> None:
    """The span, faded at its ends."""
    start, end = to_samples(span.start, FULL_RATE), span.end * FULL_RATE
    with open_mp3(output, tags) as (file, sound):
        for chunk in stream_full_quality(source, span):
            places = np.arange(chunk.start, chunk.end)
            gain = np.minimum(places - start, end - places) / (_FADE_SECONDS * FULL_RATE)
            faded = chunk.samples * gain.clip(max=1).astype(np.float32)
            file.mux(sound.encode(to_frame(faded, FULL_RATE)))
