import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.transcript_reader import is_text, read_transcript
from coldopen.transcript import text_of

SPOKEN = "It’s a café & bar. They opened in 1999"
SRT = (
    "1\n00:00:01,000 --> 00:00:03,000\nHost: It’s a <i>café</i>\n& bar.\n\n"
    "2\n00:00:03,500 --> 00:00:04,000\n[music]\n\n"
    "3\n00:00:04,000 --> 00:00:06,000\n{\\an8}- They opened (laughs) in\n1999\n"
)
VTT = (
    "WEBVTT - title\n\nSTYLE\n::cue { color: red }\n\nfirst\n00:01.000 --> 00:03.000 align:start\n"
    "<v Host>It’s a caf&eacute; &amp; bar.</v>\n\nNOTE checked\ntwice\n\n"
    "second cue\n4.0 --> 00:00:06.000\n>> They <00:00:05.000><c>opened</c> in 1999\n"
)


def segments(*rows):
    items = [{"speaker": "Host", "startTime": s, "endTime": e, "body": b} for s, e, b in rows]
    return json.dumps({"version": "1.0.0", "segments": items}, ensure_ascii=False, indent=1)


JSON = segments((4, 6, "They opened in 1999"), (1, 3, "It’s a café"), (1, "3", "& bar."))


def read(text, language="en"):
    return read_transcript(text.encode(), language)


def subtitles(*texts):
    return "".join(f"{n}.0 --> {n + 1}.0\n{text}\n\n" for n, text in enumerate(texts))


@pytest.mark.parametrize("text", [SRT, VTT, JSON], ids=["srt", "vtt", "json"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_files_as_editors_save_them(text, encoding, newline):
    data = text.replace("\n", newline).encode(encoding)
    transcript = read_transcript(data)
    assert is_text(data[:1024])
    assert text_of(transcript.words) == SPOKEN
    assert (transcript.timing, transcript.language, transcript.duration) == ("cues", "en", 6)
    assert [(w.start, w.end) for w in transcript.words if w.text == " They"] == [(4, 4.5)]


@pytest.mark.parametrize(
    "text",
    [
        SRT.replace("\n\n", "\n"),
        SRT.replace("\n", "\n\n"),
        SRT.replace("\n", " \n"),
        SRT.replace("\n", "\r\r\n"),
        SRT.replace(",", ":"),
    ],
)
def test_loose_subtitles(text):
    assert read(text) == read(SRT)


@pytest.mark.parametrize("form", ["```json\n{}\n```\n", "// exported\n{}"])
def test_pasted_json_is_not_taken_for_plain_text(form):
    assert read(form.format(JSON)) == read(JSON)


def test_word_level_files_keep_their_times():
    transcript = read(segments((0.3, 0.6, "Hey"), (0.6, 0.6, ","), (0.9, 1.2, "<b>")))
    assert transcript.timing == "words"
    assert [(w.text, w.start, w.end) for w in transcript.words] == [
        (" Hey,", 0.3, 0.6),
        (" <b>", 0.9, 1.2),
    ]


def test_rolling_cues_are_said_once_and_real_repeats_twice():
    rolling = subtitles("we went", "we went\nto the", "to the", "to the\nsea today")
    assert text_of(read(rolling).words) == "we went to the sea today"
    assert text_of(read(subtitles("No.", "No.", "Not me.")).words) == "No. No. Not me."


def test_a_colon_in_speech_is_no_speaker():
    assert "Remember:" in text_of(read(subtitles("One thing.", "Remember: be kind.")).words)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.tuples(st.floats(0, 20), st.floats(0, 20)), min_size=1, max_size=8))
def test_overlapping_cues_give_every_word_in_order(times):
    words = read(segments(*((s, e, "two words") for s, e in times))).words
    edges = [time for word in words for time in (word.start, word.end)]
    assert len(words) == 2 * len(times)
    assert edges == sorted(edges)


def test_plain_text_is_paced():
    transcript = read("[Intro music]\nSpeaker 1 (00:03):\n" + "word " * 169 + "\n\nGUEST: end.")
    assert (transcript.timing, len(transcript.words)) == ("none", 170)
    assert transcript.duration == pytest.approx(60)


@pytest.mark.parametrize(
    ("lines", "language"),
    [
        (["今天天气很好，", "我们去公园散步吧。"], "zh"),
        (["今日はいい天気ですね。", "散歩に行きましょう。"], "ja"),
        (["วันนี้อากาศดีมาก", "ไปเดินเล่นกัน"], "th"),
    ],
)
def test_scripts_without_spaces(lines, language):
    transcript = read(subtitles(*lines), None)
    assert len(transcript.words) >= 6
    assert (text_of(transcript.words), transcript.language) == ("".join(lines), language)


def test_a_given_language_beats_a_stated_one():
    text = "WEBVTT\nLanguage: de-AT\n\n" + subtitles("Hello there.")
    assert (read(text, None).language, read(text, "FR").language) == ("de", "fr")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no words"),
        (b"WEBVTT\n\n", "no words"),
        (subtitles("[music]", "♪").encode(), "no words"),
        (b'{"segments": [{"startTime": "x", "body": "a"}]}', "segments.0.startTime"),
        (b'{"segments": [', "Invalid JSON"),
        (SRT.replace("00:00:04,000\n", "00:0x\n").encode(), "line 7"),
        (b"PK\x03\x04" + bytes(100), "Word document"),
        (segments((90_000, 91_000, "late")).encode(), "in seconds"),
    ],
)
def test_bad_transcripts_name_the_cause(data, cause):
    with pytest.raises(BadInputError, match=cause):
        read_transcript(data)


def test_too_large():
    with pytest.raises(TooLargeError):
        read_transcript(bytes(50_000_001))


def test_audio_is_not_text(sample):
    assert not is_text(sample.read_bytes()[:1024])


def test_a_space_before_a_comma_or_a_stop_is_dropped():
    transcript = read(subtitles("Well , yes .", "Ça va ? It is .5 & more"))
    assert text_of(transcript.words) == "Well, yes. Ça va ? It is .5 & more"
