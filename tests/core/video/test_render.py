"""Whole videos of a second or two, decoded again."""

from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

import recordings
from coldopen.audio.decode import Cover, probe
from coldopen.audio.stitch import stitch
from coldopen.edit_list import Clip, EditList, Trailer
from coldopen.spans import Span
from coldopen.styles import Aspect
from coldopen.transcript import Transcript, Word
from coldopen.video.backdrop import Heading
from coldopen.video.canvas import Box
from coldopen.video.footage import open_footage
from coldopen.video.frames import Content, Frames
from coldopen.video.layouts import cover_layout, footage_layout
from coldopen.video.render import BAD_COVER, NO_FONT, render_video
from recordings import silence, tone

SOUND = np.concatenate([piece for _ in range(6) for piece in (silence(0.4), tone(0.6))])
GREY_PER_SECOND = 35


def write_clock(path, rotation=0, rate=10):
    """A video that gets lighter as it goes on, and whose top left is red."""
    with av.open(path, "w") as file:
        video = file.add_stream("libx264", rate, {"g": "20"}, width=160, height=90)
        video.set_display_rotation(rotation)
        audio = file.add_stream("aac", recordings.RATE, layout="mono")
        for number in range(round(6 * rate)):
            pixels = np.full((90, 160, 3), GREY_PER_SECOND * float(number / rate), np.uint8)
            pixels[:20, :20] = 255, 0, 0
            file.mux(video.encode(av.VideoFrame.from_ndarray(pixels, "rgb24")))
        frame = av.AudioFrame.from_ndarray(SOUND[np.newaxis], "flt", "mono")
        frame.sample_rate, frame.pts, frame.time_base = 16_000, 0, Fraction(1, 16_000)
        file.mux(video.encode(None) + audio.encode(frame) + audio.encode(None))
    return path


def cut(source, *seconds):
    clips = [Clip((Word(" Hello.", s + 0.4, s + 1),), Span(s, s + 1.4)) for s in seconds]
    sound = source.with_name("trailer.wav")
    words, duration, clips = stitch(source, probe(source), clips, sound, "Episode")
    return Trailer(EditList(clips), Transcript(words, "en", duration), (), {}, ""), sound


def pictures(path, *times):
    with av.open(path) as file:
        frames = list(file.decode(video=0))
    return [frames[round(time * 30)].to_ndarray(format="rgb24").astype(int) for time in times]


@pytest.fixture
def spoken(tmp_path):
    return cut(recordings.write(tmp_path / "episode.wav", SOUND), 1)


@pytest.mark.parametrize(
    ("aspect", "size"), list(zip(Aspect, [(1080, 1920), (1080, 1080), (1920, 1080)], strict=True))
)
def test_a_video_is_ready_to_post(spoken, tmp_path, aspect, size):
    (trailer, sound), output = spoken, tmp_path / "clip.mp4"
    green = av.VideoFrame.from_ndarray(np.full((8, 8, 3), (20, 160, 60), np.uint8), "rgb24")
    encoder = av.VideoCodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 8, 8, "rgb24"
    cover = Cover(bytes((encoder.encode(green) + encoder.encode(None))[0]), "png", 8, 8)
    assert render_video(trailer, sound, output, aspect, "The flood", cover=cover) == ()

    with av.open(output) as file:
        video, audio = file.streams.video[0], file.streams.audio[0]
        assert (video.codec_context.name, audio.codec_context.name) == ("h264", "aac")
        assert (video.width, video.height, video.format.name) == (*size, "yuv420p")
        assert file.duration / 1e6 == pytest.approx(trailer.captions.duration, abs=0.06)
    data = output.read_bytes()
    assert data.index(b"moov") < data.index(b"mdat")
    loudness, peak = recordings.measure(output)
    assert loudness == pytest.approx(-16, abs=1)
    assert peak <= -1
    onsets = [np.argmax(np.abs(recordings.read(path)) > 0.05) for path in (sound, output)]
    assert abs(onsets[0] - onsets[1]) < 0.002 * recordings.RATE

    layout, (early, late) = cover_layout(aspect, 1), pictures(output, 0.2, 0.6)
    x, y = map(int, layout.picture.centre)
    assert early[y, x] == pytest.approx((20, 160, 60), abs=4)
    assert early[20, 20].argmax() == 1
    assert np.abs(early - late)[layout.waveform.area].max() > 100
    for text in (layout.heading, layout.captions):
        assert early[text.box.area].max() > 200


def test_what_cannot_be_shown_is_told(spoken, tmp_path):
    (trailer, sound), cover = spoken, Cover(b"not a picture", "png", 8, 8)
    trailer = replace(trailer, captions=replace(trailer.captions, duration=0.5))
    told = render_video(trailer, sound, tmp_path / "a.mp4", Aspect.SQUARE, "བོད", cover=cover)
    assert set(told) == {NO_FONT, BAD_COVER}


def test_footage_is_cut_with_the_sound_in_any_order(tmp_path):
    source, output = write_clock(tmp_path / "episode.mp4"), tmp_path / "clip.mp4"
    trailer, sound = cut(source, 4, 1)
    render_video(trailer, sound, output, Aspect.SQUARE, "Clock", episode=source)
    x, y = map(int, footage_layout(Aspect.SQUARE, 16 / 9).picture.centre)
    middles = [(word.start + word.end) / 2 for word in trailer.captions.words]
    shown = [picture[y, x].mean() / GREY_PER_SECOND for picture in pictures(output, *middles)]
    assert shown == pytest.approx([4.65, 1.65], abs=0.15)  # A frame lasts 0.1 s.


@pytest.mark.parametrize(("rotation", "corner"), [(90, (-2, 1)), (180, (-2, -2)), (-90, (1, -2))])
def test_a_phones_video_is_turned_upright(tmp_path, rotation, corner):
    with open_footage(write_clock(tmp_path / "phone.mp4", rotation)) as footage:
        assert (footage.ratio < 1) == (rotation != 180)
        [canvas] = footage.play([1], Box(0, 0, 160, 160).fit(footage.ratio))
    assert canvas.planes[2][corner] > 200


@pytest.mark.parametrize(
    ("rate", "kept"), [(10, 30), (50, 25), (Fraction(24000, 1001), Fraction(24000, 1001))]
)
def test_footage_keeps_its_frame_rate_where_platforms_take_it(tmp_path, rate, kept):
    source, output = write_clock(tmp_path / "episode.mp4", rate=rate), tmp_path / "clip.mp4"
    trailer, sound = cut(source, 1)
    render_video(trailer, sound, output, Aspect.SQUARE, "Clock", episode=source)
    with av.open(output) as file:
        assert file.streams.video[0].average_rate == kept
        assert file.duration / 1e6 == pytest.approx(trailer.captions.duration, abs=0.06)


def test_sound_alone_has_no_footage(sample):
    with open_footage(sample) as footage:
        assert footage is None


@pytest.mark.parametrize("aspect", Aspect)
def test_a_frame_holds_nothing_of_those_before_it(aspect):
    said = ["Unquestionably", "enormous.", "Oh", "no."]
    words = tuple(Word(f" {text}", n / 2, (n + 1) / 2) for n, text in enumerate(said))
    content = Content(Heading("Title", "Show", "en"), Transcript(words, "en", 3), SOUND[np.newaxis])
    design = Frames(content, aspect).card
    for tenths in range(16):
        reused = design.draw(tenths / 10)
    assert np.array_equal(reused.data, Frames(content, aspect).card.draw(1.5).data)
