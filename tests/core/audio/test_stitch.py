from dataclasses import replace
from fractions import Fraction

import av
import numpy as np
import pytest

import recordings
from coldopen.audio.decode import Cover, Media, probe, read_speech
from coldopen.audio.excerpts import find_cuts
from coldopen.audio.stitch import stitch
from coldopen.edit_list import Clip, EditList
from coldopen.errors import BadInputError, ColdopenError, NoSpeechError
from coldopen.spans import Span
from coldopen.transcript import Word, text_of
from recordings import RATE, silence, tone, write


def clip(start, end, room=0.4):
    words = (Word(" From", start, start + 0.3), Word(" here.", end - 0.3, end))
    return Clip(words, Span(max(0, start - room), end + room))


def render(source, clips):
    output = source.with_name("trailer.mp3")
    return output, *stitch(source, probe(source), clips, output, "Episode")[:2]


def level(samples, start, end):
    return 20 * np.log10(samples[..., round(start * RATE) : round(end * RATE)].std() + 1e-9)


@pytest.fixture(scope="module")
def speech(sample):
    return read_speech(sample, [Span(0, 16)])[0]


@pytest.fixture
def tones(tmp_path):
    """Three "sentences" from 1, 4 and 7 s, the last 24 dB down, each with its own pitch."""
    parts = [tone(2.5, 300), tone(2.5, 2000), tone(2.5, 500, level=0.02)]
    spaced = [piece for part in parts for piece in (part, silence(0.5))]
    return write(tmp_path / "tones.wav", np.concatenate([silence(1), *spaced]))


def with_clicks(speech):
    samples = speech * 0.02
    samples[:: RATE // 2] = 1
    return samples


@pytest.mark.parametrize(
    ("change", "how"),
    [
        pytest.param(lambda s: s * 1e-4, {"codec": "pcm_f32le"}, id="very quiet"),
        pytest.param(lambda s: np.clip(s * 30, -1, 1), {}, id="clipped"),
        pytest.param(with_clicks, {"file_rate": 44_100}, id="clicks"),
        pytest.param(lambda s: s**3, {"codec": "pcm_f32le"}, id="peaky"),
        pytest.param(lambda s: s * 0.1 + 0.5, {}, id="offset"),
        pytest.param(lambda s: s, {"file_rate": 8000}, id="telephone"),
        pytest.param(lambda s: [s, -s], {}, id="out of phase"),
        pytest.param(lambda s: [0 * s, s], {}, id="one ear"),
        pytest.param(lambda s: [s] * 8, {}, id="eight channels"),
    ],
)
def test_loudness_after_encoding(tmp_path, speech, change, how):
    source = write(tmp_path / "a.wav", change(speech), **how)
    output, _, _ = render(source, [clip(0.3, 3.6), clip(9.5, 14.2)])
    loudness, peak = recordings.measure(output)
    assert loudness == pytest.approx(-16, abs=1)
    assert peak <= -1
    left, right = recordings.read(output, layout="stereo")
    assert np.abs(left - right).max() < 0.01


def test_clips_are_whole_even_and_timed(tones):
    clips = [clip(1.2, 3.3), clip(6.8, 9.6)]
    output, words, seconds = render(tones, clips)
    heard = recordings.read(output)
    assert seconds == pytest.approx(len(heard) / RATE, abs=0.002)
    assert seconds == pytest.approx(EditList(tuple(clips)).duration, abs=0.02)
    assert text_of(words) == "From here. From here."
    first, second = ((words[n].start, words[n + 1].end) for n in (0, 2))
    for start, end in (first, second):
        assert end - start == pytest.approx(2.5, abs=0.05)
        assert (
            min(level(heard, start + 0.03, start + 0.06), level(heard, end - 0.06, end - 0.03))
            > -25
        )
    assert level(heard, *first) == pytest.approx(level(heard, *second), abs=1)
    assert level(heard, first[1] + 0.05, second[0] - 0.05) < -50
    spectrum = np.abs(np.fft.rfft(heard))
    neighbour = spectrum[np.abs(np.fft.rfftfreq(len(heard), 1 / RATE) - 2000) < 50]
    assert neighbour.max() < spectrum.max() / 1000


def test_sentences_that_follow_each_other_keep_their_own_pause(tones):
    _, words, _ = render(tones, [clip(1, 3.5, room=0.5), clip(4, 6.5, room=0.5)])
    assert words[2].start - words[1].end == pytest.approx(0.5, abs=0.002)


def test_stereo_is_kept(tmp_path):
    source = write(tmp_path / "a.wav", [tone(3, 300), tone(3, 500)])
    left, right = recordings.read(render(source, [clip(0, 3)])[0], layout="stereo")
    assert abs(np.corrcoef(left, right)[0, 1]) < 0.1


def test_tags_and_cover_are_kept_and_chapters_are_not(tmp_path):
    source = tmp_path / "a.mp3"
    frame = av.AudioFrame.from_ndarray(tone(3)[np.newaxis], "fltp", "mono")
    frame.sample_rate = RATE
    with av.open(source, "w") as file:
        file.metadata.update(title="Old", album="Shöw", comment="notes", track="7")
        chapter = {"id": 1, "start": 0, "end": 3, "time_base": Fraction(1), "metadata": {}}
        file.set_chapters([chapter])
        stream = file.add_stream("libmp3lame", RATE)
        file.mux(stream.encode(frame) + stream.encode(None))
    assert b"CHAP" in source.read_bytes()
    encoder = av.VideoCodecContext.create("png", "w")
    encoder.width, encoder.height, encoder.pix_fmt = 8, 8, "rgb24"
    picture = av.VideoFrame.from_ndarray(np.zeros((8, 8, 3), np.uint8), "rgb24")
    cover = Cover(bytes((encoder.encode(picture) + encoder.encode(None))[0]), "png", 8, 8)
    output = tmp_path / "trailer.mp3"
    stitch(source, replace(probe(source), cover=cover), [clip(0, 3)], output, "第一 <b>")
    with av.open(output) as file:
        assert file.chapters() == []
        tags = {name: value for name, value in file.metadata.items() if name != "encoder"}
    assert tags == {"title": "Trailer: 第一 <b>", "album": "Shöw"}
    assert probe(output).cover == cover


@pytest.mark.parametrize("beyond", [clip(8, 14), clip(500, 510)])
def test_a_transcript_that_does_not_fit_leaves_the_old_trailer(tones, beyond):
    tones.with_name("trailer.mp3").write_bytes(b"old")
    with pytest.raises(BadInputError, match="does not fit"):
        render(tones, [clip(1, 3.5), beyond])
    assert tones.with_name("trailer.mp3").read_bytes() == b"old"


def test_silence_is_refused(tmp_path):
    with pytest.raises(NoSpeechError):
        render(write(tmp_path / "a.wav", silence(5)), [clip(1, 3)])


def test_a_failed_write_leaves_nothing(tones, tmp_path):
    (tmp_path / "folder").mkdir()
    with pytest.raises(ColdopenError, match="Could not write"):
        stitch(tones, Media(), [clip(1, 3.5)], tmp_path / "folder", "Episode")
    assert {path.name for path in tmp_path.iterdir()} == {"folder", "tones.wav"}


def test_clips_play_in_the_order_given(tones):
    output, words, _ = render(tones, [clip(7, 9.5), clip(1, 3.5), clip(4, 6.5)])
    middles = [
        Span(first.end, last.start) for first, last in zip(words[::2], words[1::2], strict=True)
    ]
    heard = read_speech(output, middles)
    pitches = [np.abs(np.fft.rfft(part)).argmax() * 16_000 / len(part) for part in heard]
    assert pitches == pytest.approx([500, 300, 2000], abs=5)


def test_reported_cuts_are_where_the_sound_was_cut_and_an_editors_are_kept(tones):
    clips = [clip(1.2, 3.3), replace(clip(7, 9.5), cut_in=7.5, cut_out=8.25)]
    output = tones.with_name("trailer.mp3")
    words, _, (found, given) = stitch(tones, Media(), clips, output, "")
    assert (found.cut_in, found.cut_out) == pytest.approx((0.88, 3.68), abs=0.03)
    assert given == clips[1] and words[3].end - words[2].start == pytest.approx(0.75, abs=0.02)
    assert find_cuts(tones, clips) == (found, given)


def test_a_joined_clip_follows_with_no_pause(tones):
    halves = [replace(clip(1, 2), cut_out=2), replace(clip(2.5, 3.5), cut_in=2.5, joined=True)]
    output, words, _ = render(tones, halves)
    assert words[3].end - words[0].start == pytest.approx(2, abs=0.05)
    splice = words[2].start
    assert level(recordings.read(output), splice - 0.03, splice + 0.03) > -25


@pytest.mark.parametrize("hiss", [0.0005, 0.002])
def test_a_pause_keeps_the_rooms_tone(tmp_path, hiss):
    speech = np.concatenate([silence(1), tone(2), silence(3), tone(2), silence(1)])
    noise = np.random.default_rng(0).normal(0, hiss, len(speech)).astype(np.float32)
    output, words, _ = render(write(tmp_path / "a.wav", speech + noise), [clip(6, 8), clip(1, 3)])
    heard = recordings.read(output)
    own = level(heard, words[1].end + 0.04, words[1].end + 0.1)  # Still the recording's.
    for start in np.arange(words[1].end + 0.05, words[2].start - 0.1, 0.04):
        assert level(heard, start, start + 0.04) == pytest.approx(own, abs=3)
