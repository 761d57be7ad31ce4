"""A finished trailer as an MP4: H.264 and AAC, with the index first."""

from collections import deque
from collections.abc import Callable
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import av

from coldopen.audio.artwork import decode_picture
from coldopen.audio.decode import Cover, probe, read_full_quality
from coldopen.audio.encoders import INDEX_FIRST, M4A
from coldopen.audio.mastering import master
from coldopen.audio.mp3_writer import atomic_write
from coldopen.audio.reader import Audio
from coldopen.edit_list import Trailer
from coldopen.errors import BadInputError
from coldopen.spans import Span
from coldopen.styles import Aspect
from coldopen.video.backdrop import Heading
from coldopen.video.fonts import drawable, font_stack
from coldopen.video.footage import open_footage, shots_of
from coldopen.video.frames import FRAME_RATE, Content, Frames
from coldopen.video.layouts import FRAMES

# x264's quickest preset, with the tools put back that cost little and keep edges and glows clean.
_X264 = {
    "preset": "ultrafast",
    "crf": "21",
    "maxrate": "12M",
    "bufsize": "24M",
    "x264-params": "cabac=1:8x8dct=1:deblock=0,0:keyint=150",
    "colorspace": "bt709",
    "color_primaries": "bt709",
    "color_trc": "bt709",
    "color_range": "tv",
}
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
        kept, lost = drawable(text, stack)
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
    size, duration = FRAMES[aspect], content.captions.duration
    with (
        av.open(BytesIO(master(content.samples, {}, None, M4A)), "r", "mov") as mastered,
        av.open(path, "w", "mp4", container_options=INDEX_FIRST) as file,
    ):
        file.metadata.update(tags)
        video = file.add_stream("libx264", FRAME_RATE, _X264, width=size.width, height=size.height)
        assert isinstance(video, av.VideoStream)
        video.thread_type = "FRAME"  # It then encodes while the next frames are drawn.
        audio = file.add_stream_from_template(mastered.streams.audio[0])
        waiting = deque(packet for packet in mastered.demux() if packet.size)
        for packet in waiting:
            packet.stream = audio
        for number, canvas in enumerate(Frames(content, aspect)):
            frame = canvas.frame()
            frame.pts = number
            file.mux(video.encode(frame))
            for _ in range(min(len(waiting), 2)):  # Sound has under two packets a frame.
                file.mux(waiting.popleft())
            if not number % FRAME_RATE:
                progress(number / FRAME_RATE / duration)
        file.mux([*video.encode(None), *waiting])
