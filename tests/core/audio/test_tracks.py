"""Files with several sound tracks, and sound that keeps time with a picture."""

from dataclasses import replace
from functools import partial

import av
import numpy as np
import pytest
from av.stream import Disposition

from coldopen.audio.decode import probe, read_full_quality, read_speech
from coldopen.audio.seek_index import survey
from coldopen.audio.stretches import read_stretches
from coldopen.spans import Span, true_runs
from recordings import RATE, silence, tone

SOUND = tone(4)


def write(path, *tracks, picture=0, languages=(), commentary=None):
    """Each track is a list of (seconds, samples)."""
    with av.open(path, "w") as file:
        video = picture and file.add_stream("mpeg4", 1, width=16, height=16)
        streams = [file.add_stream("aac", RATE, layout="mono") for _ in tracks]
        for stream, language in zip(streams, languages, strict=False):
            stream.metadata["language"] = language
        if commentary:
            streams[commentary].disposition = Disposition.comment
        black = np.zeros((16, 16, 3), np.uint8)
        packets = [
            p for _ in range(picture) for p in video.encode(av.VideoFrame.from_ndarray(black))
        ]
        for stream, track in zip(streams, tracks, strict=True):
            together = np.hstack([samples for _, samples in track])[None]
            frame = av.AudioFrame.from_ndarray(together, "flt", "mono")
            frame.sample_rate, frame.pts = RATE, 0
            own = stream.encode(frame) + stream.encode(None)
            stamps, done = [packet.pts for packet in own], 0
            for seconds, samples in track:
                for packet, stamp in zip(own, stamps, strict=True):
                    if stamp >= done or not done:
                        packet.pts = packet.dts = stamp - done + round(seconds * RATE)
                done += len(samples)
            packets += own
        file.mux(sorted(packets, key=lambda packet: packet.pts * packet.time_base))
    return path


def heard(samples):
    """The whole seconds from which, and until which, there is sound."""
    tenths = samples[: len(samples) // 1600 * 1600].reshape(-1, 1600)
    return [(round(a / 10), round(b / 10)) for a, b in true_runs(tenths.std(axis=1) > 0.02)]


def read(path):
    [stretch] = read_stretches(path)
    return heard(stretch.samples), stretch.warnings


@pytest.mark.parametrize("suffix", ["mkv", "mp4"])
def test_every_speakers_track_is_heard(tmp_path, suffix):
    guest = np.concatenate([silence(6), SOUND])
    path = write(tmp_path / f"a.{suffix}", [(0, silence(2))], [(0, SOUND)], [(0, guest)])
    assert read(path) == ([(0, 4), (6, 10)], ())
    assert probe(path).duration == pytest.approx(10, abs=0.2)
    assert read_full_quality(path, [Span(7, 8)])[0].std() > 0.02


@pytest.mark.parametrize("how", [{"languages": ("eng", "deu")}, {"commentary": 1}])
def test_a_dub_or_commentary_is_left_out_with_a_warning(tmp_path, how):
    found, [warning] = read(write(tmp_path / "a.mkv", [(0, SOUND)], [(6, SOUND)], **how))
    assert found == [(0, 4)]
    assert "2 sound tracks" in warning


@pytest.mark.parametrize("suffix", ["mkv", "mp4", "ts"])
def test_late_sound_and_gaps_keep_time_with_the_picture(tmp_path, suffix):
    path = write(tmp_path / f"a.{suffix}", [(5, SOUND), (24, SOUND), (40, SOUND)], picture=60)
    assert read(path) == ([(5, 9), (24, 28), (40, 44)], ())
    charted = survey(path, lambda: None).charted(partial(path.open, "rb"))
    for audio in (path, charted):
        second, third = read_speech(audio, [Span(22, 30), Span(39, 43)])
        assert (heard(second), heard(third)) == ([(2, 6)], [(1, 4)])


def test_what_was_surveyed_without_the_clock_keeps_its_times(tmp_path):
    path = write(tmp_path / "a.mkv", [(5, SOUND)], picture=10)
    released = replace(survey(path, lambda: None), landmarks=(), clocked=False)
    [samples] = read_speech(released.charted(partial(path.open, "rb")), [Span(0, 10)])
    assert heard(samples) == [(0, 4)]


def test_a_video_that_is_cut_short_says_so(tmp_path):
    path = write(tmp_path / "a.mkv", [(0, tone(30))], picture=30)
    path.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    assert "cut short" in read(path)[1][0]
