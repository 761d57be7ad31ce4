import json

import pytest

from coldopen.formats.transcript_reader import read_transcript
from coldopen.formats.transcript_writer import write_transcript
from coldopen.transcript import Transcript, Word, text_of


def transcript(texts, start=0.0):
    words = tuple(Word(t, start + n / 4, start + (n + 1) / 4) for n, t in enumerate(texts))
    return Transcript(words, "en", words[-1].end)


@pytest.mark.parametrize("format", ["txt", "json", "vtt", "srt"])
@pytest.mark.parametrize(
    "texts",
    [[" A", " well", "-known", " tale,", " retold."] * 30, ["今天", "很好，", "走吧。"] * 30],
)
def test_text_survives_a_round_trip(format, texts):
    written = write_transcript(transcript(texts), format)
    assert text_of(read_transcript(written.encode(), "en").words) == "".join(texts).strip()


@pytest.mark.parametrize("format", ["json", "vtt", "srt"])
def test_text_stays_text(format):
    original = transcript([" say", " <b>AT&T</b>", "\n\n1.0", " -->", " 2.0"])
    written = write_transcript(original, format)
    assert text_of(read_transcript(written.encode(), "en").words) == "say <b>AT&T</b> 1.0 --> 2.0"


def test_json_has_a_word_a_segment():
    document = json.loads(write_transcript(transcript([" Hi", " there."]), "json"))
    assert document["version"] == "1.0.0"
    assert document["segments"][1] == {"startTime": 0.25, "endTime": 0.5, "body": "there."}


def test_subtitle_times():
    late = transcript([" Hi"], start=3599.9996)
    assert write_transcript(late, "srt") == "1\n01:00:00,000 --> 01:00:00,250\nHi\n"
    assert write_transcript(late, "vtt") == "WEBVTT\n\n01:00:00.000 --> 01:00:00.250\nHi\n"


def test_cues_are_two_short_lines(sample):
    script = read_transcript(sample.with_name("script.txt").read_bytes(), "en")
    cues = [cue.splitlines()[2:] for cue in write_transcript(script, "srt").split("\n\n")]
    assert {len(lines) for lines in cues} == {1, 2}
    assert max(len(line) for lines in cues for line in lines) <= 42
