import av
import numpy as np
import pytest
from mutagen import id3

import recordings
from coldopen.audio.decode import probe
from coldopen.audio.export import copy_with_chapters, export_clip
from coldopen.edit_list import Clip
from coldopen.errors import ColdopenError
from coldopen.spans import Span
from coldopen.structure.chapters.outline import Chapter
from episodes import spoken

CHAPTERS = [
    Chapter((0, 1), 0, 1.5, "A long title, which must still come first"),
    Chapter((1, 2), 1.5, 2.25, "蜜蜂 <b> 🐝"),
    Chapter((2, 3), 2.25, 3, "End"),
]


def listed(path):
    """By FFmpeg, which did not write them."""
    with av.open(path) as file:
        found = file.chapters()
    return [(float(c["start"] * c["time_base"]), c["metadata"]["title"]) for c in found]


@pytest.mark.parametrize("suffix", [".mp3", ".m4a", ".flac"])
def test_a_copy_has_the_chapters_the_title_and_the_whole_sound(tmp_path, suffix):
    source = recordings.write(tmp_path / f"in{suffix}", recordings.tone(3), tags={"title": "Bees"})
    before, copy = source.read_bytes(), tmp_path / "out.mp3"
    copy_with_chapters(source, probe(source), CHAPTERS, copy)
    assert listed(copy) == [(chapter.start, chapter.title) for chapter in CHAPTERS]
    assert probe(copy).title == "Bees"
    assert len(recordings.read(copy)) / recordings.RATE == pytest.approx(3, abs=0.1)
    assert source.read_bytes() == before


@pytest.mark.parametrize("version", [3, 4])
def test_an_mp3_keeps_its_sound_and_tags_but_not_its_old_chapters(tmp_path, version):
    source = recordings.write(tmp_path / "in.mp3", recordings.tone(3))
    tag = id3.ID3()
    tag.add(id3.TPE1(text=["Zoë"]))
    tag.add(id3.CHAP(element_id="old", start_time=0, end_time=9))
    tag.save(source, v2_version=version)
    copy_with_chapters(source, probe(source), CHAPTERS, copy := tmp_path / "out.mp3")

    tag = id3.ID3(copy)
    assert (tag.version[1], tag["TPE1"].text) == (version, ["Zoë"])
    [contents] = tag.getall("CTOC")
    assert [tag[f"CHAP:{name}"].start_time for name in contents.child_element_ids] == [
        0,
        1500,
        2250,
    ]
    assert len(tag.getall("CHAP")) == 3
    assert np.array_equal(recordings.read(copy), recordings.read(source))


def test_a_copy_that_cannot_be_written_leaves_nothing(tmp_path):
    source = recordings.write(tmp_path / "in.mp3", recordings.tone(1))
    (tmp_path / "out.mp3").mkdir()
    with pytest.raises(ColdopenError, match="Could not write"):
        copy_with_chapters(source, probe(source), CHAPTERS, tmp_path / "out.mp3")
    assert {path.name for path in tmp_path.iterdir()} == {"in.mp3", "out.mp3"}


def test_a_story_is_cut_in_the_pauses_around_it(tmp_path):
    other, pause = recordings.tone(2, 300), recordings.silence(1)
    sound = np.concatenate([other, pause, recordings.tone(7, 900), pause, other])
    source, story = recordings.write(tmp_path / "in.wav", sound), tmp_path / "story.mp3"
    clip = Clip(spoken("word " * 20, start=3), Span(2, 11))
    export_clip(source, probe(source), clip, story, "Story 1")

    samples = recordings.read(story)
    assert 7 <= len(samples) / recordings.RATE <= 9
    spectrum = abs(np.fft.rfft(samples))
    hertz = np.fft.rfftfreq(len(samples), 1 / recordings.RATE)
    assert spectrum[abs(hertz - 300) < 20].max() < spectrum.max() / 1000
    assert probe(story).title == "Story 1"
