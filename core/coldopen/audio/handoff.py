"""A trailer's parts for an audio editor: each clip with handles, and the cuts as labels."""

import re
import zipfile
from collections.abc import Iterator, Sequence
from io import BytesIO
from pathlib import Path
from textwrap import shorten

import av
import numpy as np

from coldopen.audio.decode import FULL_RATE, read_full_quality
from coldopen.audio.encoders import WAV_CODEC
from coldopen.audio.excerpts import find_cuts
from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.reader import Audio, Samples
from coldopen.audio.resample import to_frame
from coldopen.edit_list import Clip
from coldopen.formats.markers import Region, audacity_labels, reaper_markers
from coldopen.spans import Span, to_samples

LABELS, MARKERS = "audacity-labels.txt", "reaper-markers.csv"
_LABEL_CHARACTERS = 80
_NAME_CHARACTERS = 30


def _regions(clips: Sequence[Clip]) -> list[Region]:
    """Numbered in playing order. Both editors want them in the episode's."""
    named = (
        Region(clip.cut, f"{number:02} {clip.text[:_LABEL_CHARACTERS]}")
        for number, clip in enumerate(clips, 1)
    )
    return sorted(named, key=lambda region: region.span)


def _broadcast_wave(samples: Samples, start: float) -> bytes:
    """Its time stamp lets an editor drop it at its place in the episode."""
    buffer = BytesIO()
    with av.open(buffer, "w", "wav", container_options={"write_bext": "1"}) as file:
        file.metadata["time_reference"] = str(to_samples(start, FULL_RATE))
        sound = file.add_stream(WAV_CODEC, FULL_RATE)
        assert isinstance(sound, av.AudioStream)
        file.mux(sound.encode(to_frame(samples, FULL_RATE)) + sound.encode(None))
    return buffer.getvalue()


def handoff_files(
    source: Audio, clips: Sequence[Clip], handles: float
) -> Iterator[tuple[str, bytes]]:
    """Names and contents. The sound is the episode's own: no fades, filters or levelling."""
    clips = find_cuts(source, clips)
    yield LABELS, audacity_labels(_regions(clips)).encode()
    yield MARKERS, reaper_markers(_regions(clips)).encode()
    spans = [Span(max(0, clip.cut.start - handles), clip.cut.end + handles) for clip in clips]
    excerpts = read_full_quality(source, spans)
    for number, (clip, span, samples) in enumerate(zip(clips, spans, excerpts, strict=True), 1):
        # A decoded MP3 can overshoot full scale, where integers would clip it.
        samples = samples / np.abs(samples).max(initial=1)
        opening = shorten(clip.text, _NAME_CHARACTERS, placeholder="") or clip.text
        words = re.sub(r"[\s\x00-/:-@\[-`{-\x7f]+", "-", opening[:_NAME_CHARACTERS]).strip("-")
        yield f"{number:02}-{words or 'clip'}.wav", _broadcast_wave(samples, span.start)


def write_handoff(source: Audio, clips: Sequence[Clip], handles: float, target: Path) -> None:
    """Into a ZIP file if the target is named like one, and otherwise into a folder."""
    files = handoff_files(source, clips, handles)
    if target.suffix.lower() == ".zip":
        with atomic_write(target) as draft, zipfile.ZipFile(draft, "w") as archive:
            for name, content in files:
                archive.writestr(name, content)
        return
    target.mkdir(exist_ok=True)
    for name, content in files:
        with atomic_write(target / name) as draft:
            draft.write_bytes(content)
