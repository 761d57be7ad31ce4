import csv
import zipfile

import av
import numpy as np
import pytest

import recordings
from coldopen.audio.decode import FULL_RATE, probe
from coldopen.audio.handoff import LABELS, MARKERS, write_handoff
from coldopen.audio.stitch import stitch
from coldopen.edit_list import Clip
from coldopen.formats.markers import Region, reaper_markers
from coldopen.spans import Span
from coldopen.transcript import Word

CLIPS = [
    Clip((Word(' "Late",\tand', 4, 5), Word(" ../後\n.", 5, 6)), Span(2.5, 8)),
    Clip((Word(" Early.", 1, 1.6),), Span(0, 4)),
]


@pytest.fixture
def source(tmp_path):
    times = np.arange(9 * FULL_RATE) / FULL_RATE
    spoken = ((times > 1) & (times < 1.6)) | ((times > 4) & (times < 6))
    noise = np.random.default_rng(1).normal(0, 0.05, len(times))
    return recordings.write(tmp_path / "episode.wav", noise * (0.001 + spoken), FULL_RATE)


def test_clips_and_labels_are_at_the_trailers_cuts(source, tmp_path):
    *_, (late, early) = stitch(source, probe(source), CLIPS, tmp_path / "trailer.wav", "")
    write_handoff(source, [late, early], 2, folder := tmp_path / "parts")
    names = ["01-Late-and-後.wav", "02-Early.wav"]
    assert {path.name for path in folder.iterdir()} == {*names, LABELS, MARKERS}

    labels = [line.split("\t") for line in (folder / LABELS).read_text("utf-8").splitlines()]
    assert [(float(start), float(end), name) for start, end, name in labels] == [
        (early.cut_in, early.cut_out, "02 Early."),
        (late.cut_in, late.cut_out, '01 "Late", and ../後 .'),
    ]
    _, _, row = csv.reader((folder / MARKERS).read_text("utf-8").splitlines())
    assert row[:3] == ["R2", labels[1][2], f"0:00:0{late.cut_in:.3f}"]

    episode = recordings.read(source, FULL_RATE, "stereo")
    for name, clip, start in zip(names, (late, early), (late.cut_in - 2, 0), strict=True):
        with av.open(folder / name) as file:
            first = int(file.metadata["time_reference"])
        samples = recordings.read(folder / name, FULL_RATE, "stereo")[0]
        stop = first + len(samples)
        assert [first / FULL_RATE, stop / FULL_RATE] == pytest.approx(
            [start, clip.cut_out + 2], abs=0.001
        )
        assert np.corrcoef(samples, episode[0, first:stop])[0, 1] > 0.9999


def test_a_zip_file_holds_the_same_and_finds_cuts_that_were_not_stored(source, tmp_path):
    write_handoff(source, CLIPS, 0, tmp_path / "parts.zip")
    with zipfile.ZipFile(tmp_path / "parts.zip") as archive:
        assert len(archive.namelist()) == 4
        start, end = map(float, archive.read(LABELS).split(b"\t")[:2])
    assert 0.8 < start < 1
    assert 1.6 < end < 1.9


def test_reaper_gets_hours():
    assert reaper_markers([Region(Span(3599.9996, 3661.5), "a")]).splitlines() == [
        "#,Name,Start,End,Length",
        "R1,a,1:00:00.000,1:01:01.500,0:01:01.500",
    ]
