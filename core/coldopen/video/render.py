"""A finished trailer as an MP4: H.264 and AAC, with the index first."""

import heapq
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from fractions import Fraction
from io import BytesIO
from itertools import chain
from pathlib import Path
from typing import Any

import av

from coldopen.audio.artwork import decode_picture
from coldopen.audio.decode import Cover, probe, read_full_quality
from coldopen.audio.encoders import INDEX_FIRST, M4A
from coldopen.audio.mastering import master
from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.reader import Audio
from coldopen.edit_list import Trailer
from coldopen.errors import BadInputError
from coldopen.formats.decoding import with_strays_read
from coldopen.spans import Span
from coldopen.styles import Aspect
from coldopen.video.backdrop import Heading
from coldopen.video.fonts import drawable, font_stack
from coldopen.video.footage import open_footage, shots_of
from coldopen.video.frames import Content, Frames
from coldopen.video.layouts import FRAMES

# x264's quickest preset, with the tools put back that cost little and keep edges and glows clean.
_X264 = {
    "preset": "ultrafast",
    "x264-params": "cabac=1:8x8dct=1:keyint=150:ipratio=2",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
    "color_range": "tv",
}
# A fixed quantiser spares x264 a study of each frame. But grain all over the frame would then pass
# the platforms' bit rates.
_FIXED, _CAPPED = {"qp": "21"}, {"crf": "22", "maxrate": "12M", "bufsize": "24M"}
_TITLE_CHARACTERS = 300  # More than any layout shows.
NO_FONT = "The video leaves out some letters, of a script for which it has no font."
BAD_COVER = "The cover could not be read, so the video has none."


def render_video(
    trailer: Trailer,
    sound: Path,
    output: Path,
    aspect: Aspect,
    title: str,
    show: str = "",
    cover: Cover | None = None,
    episode: Audio | None = None,
    progress: Callable[[float], None] = lambda fraction: None,
) -> tuple[str, ...]:
    """Returns warnings.

    `sound` is the trailer's audio file, whose tags give the cover and the show's name unless they
    are given. If `episode` is a video, its own picture is shown.
    """
    media, language, warnings = probe(sound), trailer.captions.language, set()
    stack = font_stack(language, 800)

    def clean(text: str) -> str:
        kept, lost = drawable(with_strays_read(text), stack)
        warnings.update([NO_FONT] if lost else [])
        return kept

    picture = None
    if cover := cover or media.cover:
        try:
            picture = decode_picture(cover.data)
        except BadInputError:
            warnings.add(BAD_COVER)
    names = title, show or media.tags.get("album") or media.tags.get("artist", "")
    title, show = (" ".join(clean(name[:_TITLE_CHARACTERS]).split()) for name in names)
    words = tuple(replace(word, text=clean(word.text)) for word in trailer.captions.words)
    [samples] = read_full_quality(sound, [Span(0, trailer.captions.duration)])
    with open_footage(episode) as footage, atomic_write(output) as draft:
        content = Content(
            Heading(title, "" if show == title else show, language),
            replace(trailer.captions, words=words),
            samples,
            picture,
            footage,
            shots_of(trailer) if footage else (),
        )
        tags = media.tags | {"title": media.title or title}
        _encode(content, aspect, tags, draft, progress)
    return tuple(sorted(warnings))


def _encode(
    content: Content,
    aspect: Aspect,
    tags: dict[str, str],
    path: Path,
    progress: Callable[[float], None],
) -> None:
    size, frames = FRAMES[aspect], Frames(content, aspect)
    options = _X264 | (_CAPPED if frames.filled else _FIXED)
    with (
        ThreadPoolExecutor(1) as pool,
        av.open(path, "w", "mp4", container_options=INDEX_FIRST) as file,
    ):
        mastering = pool.submit(master, content.samples, {}, None, M4A)
        file.metadata.update(tags)
        video = file.add_stream("libx264", frames.rate, options)
        assert isinstance(video, av.VideoStream)
        video.width, video.height = size.width, size.height
        video.thread_type = "FRAME"  # It then encodes while the next frames are drawn.
        pictures, early = _packets(frames, video, progress), []
        for packet in pictures:  # Nothing can be written until the file has both streams.
            early.append(packet)
            if mastering.done():
                break
        with av.open(BytesIO(mastering.result()), "r", "mov") as mastered:
            audio = file.add_stream_from_template(mastered.streams.audio[0])
            sounds = [packet for packet in mastered.demux() if packet.size]
            for packet in sounds:
                packet.stream = audio
            for packet in heapq.merge(chain(early, pictures), sounds, key=_seconds):
                file.mux(packet)


def _packets(
    frames: Frames, video: av.VideoStream, progress: Callable[[float], None]
) -> Iterator["av.Packet[Any]"]:
    for number, canvas in enumerate(frames):
        frame = canvas.frame()
        frame.pts = number
        yield from video.encode(frame)
        if not number % round(frames.rate):
            progress(number / len(frames.times))
    yield from video.encode(None)


def _seconds(packet: "av.Packet[Any]") -> Fraction:
    return (packet.dts or 0) * packet.time_base
