import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mutagen import id3

import recordings
from coldopen.audio import stretches
from coldopen.audio.decode import probe, read_full_quality, read_speech
from coldopen.audio.reader import open_source
from coldopen.audio.stretches import read_stretches
from coldopen.errors import BadInputError, TooLargeError
from coldopen.spans import Span
from recordings import RATE, silence, tone, write

VBR = {"flags": "+qscale", "global_quality": "590"}
EXACT_AAC = {"aac_pns": "0"}  # Substituted noise is random, so no two decodes of it agree.
ENCODINGS = {
    "cbr.mp3": {"file_rate": 44_100},
    "vbr.mp3": {"file_rate": 44_100, "options": VBR},
    "thin.mp3": {"file_rate": 22_050, "options": {"b": "16000"}},
    "a.aac": {"file_rate": 44_100, "options": EXACT_AAC},
    "a.m4a": {"file_rate": 48_000, "options": EXACT_AAC},
    "a.opus": {"file_rate": 48_000},
    "a.webm": {"file_rate": 48_000},
    "a.ogg": {"file_rate": 44_100},
    "a.flac": {"file_rate": 22_050},
    "a.wav": {"file_rate": 11_025},
    "a.wma": {"file_rate": 44_100, "codec": "wmav2", "options": {"b": "64000"}},
}
DERIVED = ["joined.mp3", "joined.aac", "joined.opus", "corrupt.mp3", "corrupt.m4a"]


def whole(path):
    return np.concatenate([stretch.samples for stretch in read_stretches(path)])


def warnings_of(path):
    *_, last = read_stretches(path)
    return last.warnings


def lag(signal, piece):
    """Where in the signal the piece is, in seconds."""
    size = len(signal) + len(piece)
    product = np.fft.rfft(signal, size) * np.fft.rfft(piece, size).conj()
    return np.fft.irfft(product, size).argmax() / RATE


@pytest.fixture(scope="module")
def speech(sample):
    return read_speech(sample, [Span(0, 12)])[0]


@pytest.fixture(scope="module")
def files(tmp_path_factory, speech):
    folder = tmp_path_factory.mktemp("formats")
    for name, how in ENCODINGS.items():
        write(folder / name, [speech, speech], **how)
    for suffix, rates, options in [
        ("mp3", (44_100, 22_050, 48_000), None),
        ("aac", (44_100, 22_050, 48_000), EXACT_AAC),
        ("opus", (48_000,) * 3, None),
    ]:
        parts = [
            write(
                folder / f"part.{suffix}",
                [third] * (1 if rate == 22_050 else 2),
                file_rate=rate,
                tags={"title": "Part"},
                options=options,
            ).read_bytes()
            for third, rate in zip(np.split(speech, 3), rates, strict=True)
        ]
        (folder / f"joined.{suffix}").write_bytes(b"".join(parts))
    for name in ("cbr.mp3", "a.m4a"):
        data = bytearray((folder / name).read_bytes())
        with open_source(folder / name) as source:
            packets = list(source.container.demux(source.stream))
        for packet in packets[100:104]:
            data[packet.pos + 4 : packet.pos + packet.size] = b"\xfe" * (packet.size - 4)
        (folder / name).with_stem("corrupt").write_bytes(data)
    return {name: (folder / name, whole(folder / name)) for name in [*ENCODINGS, *DERIVED]}


@pytest.mark.parametrize("name", [*ENCODINGS, *DERIVED])
@settings(max_examples=6, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.integers(0, 13 * RATE), st.integers(1, RATE)), max_size=3))
def test_excerpts_equal_the_same_samples_of_a_full_decode(files, name, places):
    path, full = files[name]
    places = [*places, (10 * RATE + 7, RATE)]
    excerpts = read_speech(path, [Span(at / RATE, (at + size) / RATE) for at, size in places])
    for (at, size), excerpt in zip(places, excerpts, strict=True):
        # Opus's predictors only converge. A shift of one sample would differ by about 0.3.
        tolerance = 0.01 if name.endswith(("opus", "webm", "wma")) else 1e-4
        np.testing.assert_allclose(excerpt, full[at : at + size], atol=tolerance)


@pytest.mark.parametrize("name", ["vbr.mp3", "joined.mp3", "a.opus"])
def test_full_quality_excerpts_share_the_timeline(files, name):
    path, full = files[name]
    [excerpt] = read_full_quality(path, [Span(9, 11)])
    lowered = np.interp(np.arange(2 * RATE) / RATE, np.arange(88_200) / 44_100, excerpt[0])
    assert lag(full, lowered) == 9


@pytest.mark.parametrize("name", ["vbr.mp3", "a.m4a", "a.opus", "a.flac", "a.wav"])
def test_an_excerpt_decodes_little_else(files, name):
    with open_source(files[name][0]) as source:
        decoder, calls = source._decoder, []

        class Counting:
            sample_rate = source.stream.sample_rate

            def decode(self, packet):
                calls.append(packet.size)
                return decoder.decode(packet)

        source._decoder = Counting()
        assert list(source.chunks([Span(11.8, 11.9)]))
        assert sum(calls) < 0.6 * source.bytes_read


@pytest.mark.parametrize("name", ["cbr.mp3", "vbr.mp3", "a.m4a", "a.opus", "a.flac", *DERIVED[3:]])
def test_times_are_those_of_the_recording(files, speech, name):
    path, full = files[name]
    assert lag(full, speech[9 * RATE : 11 * RATE]) == pytest.approx(9, abs=0.001)
    assert len(full) / RATE == pytest.approx(12, abs=0.03)
    assert any("damaged" in warning for warning in warnings_of(path)) == ("corrupt" in name)


@pytest.mark.parametrize("name", DERIVED[:3])
def test_joined_files_lose_nothing(files, speech, name):
    path, full = files[name]
    for second in (1, 5, 9):
        found = lag(full, speech[second * RATE : (second + 2) * RATE])
        assert second <= found < second + 0.3  # Each part brings its encoder's padding.
    assert probe(path).duration == pytest.approx(len(full) / RATE, abs=0.01)
    assert warnings_of(path) == ()


@pytest.mark.parametrize(
    ("gains", "level"),
    [((1, 0), 0.5), ((0, 1), 0.5), ((1, -1), 1), ((0, 0, 0, 1, 0, 0, 0, 0), 1 / 8)],
)
def test_odd_channels_give_the_speech(tmp_path, speech, gains, level):
    path = write(tmp_path / "a.wav", np.outer(gains, speech))
    np.testing.assert_allclose(whole(path), speech * level, atol=1e-4)


def test_samples_that_are_not_numbers_are_silence(tmp_path):
    samples = tone(1)
    samples[100] = np.nan
    assert np.isfinite(whole(write(tmp_path / "a.wav", samples, codec="pcm_f32le"))).all()


def test_stretches_match_plain_decoding(sample):
    first, second = read_stretches(sample)
    assert (first.last, second.last, second.start) == (False, True, first.end)
    both = np.concatenate([first.samples, second.samples])
    np.testing.assert_allclose(both, recordings.read(sample), atol=1e-4)


@pytest.mark.parametrize("name", [*ENCODINGS, *DERIVED])
@pytest.mark.parametrize("readers", [1, 3])
def test_readers_that_take_turns_give_the_same_samples(files, name, readers, monkeypatch):
    path, full = files[name]
    monkeypatch.setattr(stretches, "STRETCH_SAMPLES", 2 * RATE)
    monkeypatch.setattr(stretches, "MAX_EPISODE_SECONDS", 60)
    shares = (read_stretches(path, first, readers) for first in range(readers))
    found = sorted((one for share in shares for one in share), key=lambda one: one.start)
    tolerance = 0.01 if name.endswith(("opus", "webm", "wma")) else 1e-4
    np.testing.assert_allclose(np.concatenate([s.samples for s in found]), full, atol=tolerance)
    assert [one.last for one in found] == [False] * (len(found) - 1) + [True]
    assert any(one.warnings for one in found) == ("corrupt" in name)


@pytest.mark.parametrize("name", ["cbr.mp3", "vbr.mp3", "a.wav", "a.flac"])
def test_a_download_cut_short_is_read_with_a_warning(files, tmp_path, name):
    path, full = files[name]
    short = tmp_path / name
    short.write_bytes(path.read_bytes()[: path.stat().st_size // 2])
    np.testing.assert_allclose(whole(short)[: 4 * RATE], full[: 4 * RATE], atol=1e-4)
    [warning] = warnings_of(short)
    assert "cut short" in warning


def test_a_recording_of_no_stated_length_that_turns_unreadable_gets_a_warning(files, tmp_path):
    path = tmp_path / "a.webm"
    data = files["a.webm"][0].read_bytes().replace(b"\x44\x89\x88", b"\xec\x40\x08", 1)
    path.write_bytes(data)
    assert warnings_of(path) == ()
    path.write_bytes(data[: len(data) // 2] + bytes(200_000))
    assert "cut short" in warnings_of(path)[0]


def test_a_length_guessed_too_long_is_no_warning(tmp_path, speech):
    path = tmp_path / "a.mp3"
    samples = np.concatenate([silence(20), speech])
    data = write(path, samples, file_rate=44_100, options=VBR).read_bytes()
    path.write_bytes(data.replace(b"Xing", b"\0\0\0\0"))
    assert probe(path).duration == pytest.approx(32, abs=0.1)
    assert warnings_of(path) == ()


@pytest.mark.parametrize("name", ["concat:ü 日本.MP3", "a.opus", "a.m4a"])
def test_tags(tmp_path, monkeypatch, name):
    tags = {"title": "Épisode 一", "album": "Show", "comment": "private"}
    path = write(tmp_path / name, tone(1), tags=tags)
    monkeypatch.chdir(tmp_path)
    media = probe(path.relative_to(tmp_path))
    assert (media.title, media.tags) == ("Épisode 一", {"album": "Show"})


@pytest.mark.parametrize("name", ["cbr.mp3", "a.aac", "a.flac"])
@pytest.mark.parametrize("renamed", ["a.m4a", "a.aac", "a.mp3", "a"])
def test_a_large_tag_leaves_the_format_to_the_content(files, tmp_path, name, renamed):
    path, full = files[name]
    (tagged := tmp_path / renamed).write_bytes(path.read_bytes())
    tag = id3.ID3()
    tag.add(id3.PRIV(owner="a", data=bytes(1_100_000)))
    tag.save(tagged)
    assert probe(tagged).duration == pytest.approx(probe(path).duration)
    np.testing.assert_allclose(whole(tagged), full, atol=1e-4)


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("a.mp3", b"", "empty"),
        ("a.mp3", b"Not Found\n" * 500, "not an audio"),
        ("a.mp3", b"ffconcat version 1.0\nfile real.wav\n", "not an audio"),
        ("a.m3u8", b"#EXTM3U\n#EXT-X-TARGETDURATION:1\n#EXTINF:1,\nreal.wav\n", "not an audio"),
    ],
    ids=["empty", "text", "concat", "playlist"],
)
def test_files_that_are_not_audio(tmp_path, name, content, cause):
    write(tmp_path / "real.wav", tone(1))
    (tmp_path / name).write_bytes(content)
    with pytest.raises(BadInputError, match=cause):
        probe(tmp_path / name)


def test_missing_file_and_silent_video(tmp_path):
    with pytest.raises(BadInputError, match="no file"):
        probe(tmp_path / "a.mp3")
    with pytest.raises(BadInputError, match="no sound track"):
        probe(recordings.write_silent_video(tmp_path / "a.mp4"))


def test_too_many_bytes(tmp_path):
    with (tmp_path / "a.wav").open("wb") as file:
        file.truncate(4 * 1000**3 + 1)
    with pytest.raises(TooLargeError, match="4 GB"):
        probe(tmp_path / "a.wav")


def with_stated_samples(flac, samples):
    data = bytearray(flac.read_bytes())
    data[22:26] = samples.to_bytes(4)
    flac.write_bytes(data)
    return flac


@pytest.mark.parametrize("stated_hours", [1, 13])
def test_too_many_hours_whatever_the_header_says(tmp_path, stated_hours):
    path = write(tmp_path / "a.flac", silence(13 * 3600, 100), 100, options={"frame_size": "4096"})
    with pytest.raises(TooLargeError, match="12 hours"):
        probe(with_stated_samples(path, stated_hours * 3600 * 100))


def test_a_header_that_claims_too_many_hours_is_not_believed(tmp_path):
    path = with_stated_samples(write(tmp_path / "a.flac", silence(70)), 13 * 3600 * RATE)
    assert probe(path).duration == 70


def test_decoding_stops_at_the_limit(files, monkeypatch):
    monkeypatch.setattr(stretches, "MAX_EPISODE_SECONDS", 5)
    with pytest.raises(TooLargeError):
        whole(files["a.wav"][0])
