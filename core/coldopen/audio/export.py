"""Long stretches of an episode as MP3 files: one story, or the whole with its chapters.

They are streamed, since a story may last an hour, and keep the episode's own loudness.
"""

import math
import secrets
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import av
import numpy as np

from coldopen.audio import id3
from coldopen.audio.cuts import SURROUND_SECONDS, find_cut
from coldopen.audio.decode import FILTER_MARGIN_SECONDS, FULL_RATE, Media, read_full_quality
from coldopen.audio.mastering import BIT_RATE, LAME_EFFORT
from coldopen.audio.reader import Audio, Samples, open_source
from coldopen.audio.resample import resampled, to_frame, to_mono
from coldopen.edit_list import Clip
from coldopen.errors import ColdopenError
from coldopen.spans import Span, to_samples
from coldopen.structure.chapters.outline import Chapter

_EDGE_WORDS = 12  # Enough speech for a cut to tell its level from that of a pause.
_FADE_SECONDS = 0.01


def export_clip(source: Audio, media: Media, clip: Clip, output: Path, title: str) -> None:
    """The clip, from the pause before it to the pause after it."""
    opening, ending = clip.words[:_EDGE_WORDS], clip.words[-_EDGE_WORDS:]
    edges = [
        Clip(opening, Span(clip.room.start, opening[-1].end)),
        Clip(ending, Span(ending[0].start, clip.room.end)),
    ]
    spans = [Span(max(0, e.start - SURROUND_SECONDS), e.end + SURROUND_SECONDS) for e in edges]
    first, last = (
        find_cut(heard, FULL_RATE, Span(at.start, at.start + heard.shape[1] / FULL_RATE), edge)
        for edge, at, heard in zip(edges, spans, read_full_quality(source, spans), strict=True)
    )
    with _draft_of(output) as draft:
        _encode(source, Span(first.kept.start, last.kept.end), draft, media.tags | {"title": title})
        id3.add(draft, cover=media.cover)


def copy_with_chapters(
    source: Path, media: Media, chapters: Sequence[Chapter], output: Path
) -> None:
    """An MP3 keeps its sound and its other tags. Any other format is encoded as MP3."""
    with open_source(source) as opened:
        is_mp3 = opened.container.format.name == "mp3"
    with _draft_of(output) as draft:
        if is_mp3:
            shutil.copyfile(source, draft)
        else:
            title = {"title": media.title} if media.title else {}
            _encode(source, Span(0, math.inf), draft, media.tags | title)
        id3.add(draft, chapters=chapters, cover=None if is_mp3 else media.cover)


@contextmanager
def _draft_of(output: Path) -> Iterator[Path]:
    draft = output.absolute().with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        draft.replace(output)
    except OSError as error:
        raise ColdopenError(f"Could not write {output}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)


def _encode(source: Audio, span: Span, output: Path, tags: dict[str, str]) -> None:
    with av.open(output, "w", "mp3", container_options={"id3v2_version": "3"}) as file:
        file.metadata.update(tags)
        options = {"compression_level": LAME_EFFORT}
        sound = file.add_stream("libmp3lame", FULL_RATE, options, bit_rate=BIT_RATE)
        assert isinstance(sound, av.AudioStream)
        for block in _blocks(source, span):
            file.mux(sound.encode(to_frame(block, FULL_RATE)))
        file.mux(sound.encode(None))


def _blocks(source: Audio, span: Span) -> Iterator[Samples]:
    """The span in stereo, faded at its ends. Damage becomes silence, so that times still hold."""
    start = done = to_samples(span.start, FULL_RATE)
    end = span.end * FULL_RATE
    wanted = [Span(span.start - FILTER_MARGIN_SECONDS, span.end + FILTER_MARGIN_SECONDS)]
    with open_source(source) as opened:
        stereo = (
            c if len(c.samples) == 2 else replace(c, samples=to_mono(c.samples).repeat(2, 0))
            for c in opened.chunks(wanted)
        )
        for chunk in resampled(stereo, FULL_RATE):
            stop = int(min(chunk.end, end))
            while done < min(chunk.start, stop):
                silence = np.zeros((2, min(chunk.start - done, FULL_RATE)), np.float32)
                done += silence.shape[1]
                yield silence
            if done < stop:
                places = np.arange(done, stop)
                gain = np.minimum(places - start, end - places) / (_FADE_SECONDS * FULL_RATE)
                samples = chunk.samples[:, done - chunk.start : stop - chunk.start]
                yield samples * gain.clip(max=1).astype(np.float32)
                done = stop
