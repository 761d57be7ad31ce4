import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.transcript_reader import read_transcript
from coldopen.limits import MAX_TRANSCRIPT_CUES, MAX_TRANSCRIPT_WORDS
from coldopen.transcript import text_of
from transcripts import FILES, SPOKEN, TT, WITH_SPEAKERS, WITH_WORD_TIMES, WORDS, cues, read, turns


@pytest.mark.parametrize("name", FILES)
def test_every_format_gives_the_words_at_their_times(name):
    transcript = read(FILES[name])
    assert text_of(transcript.words) == SPOKEN
    assert [word.start for word in turns(transcript)] == [2, 6, 9]
    assert 11 < transcript.duration <= 12
    assert transcript.timing == ("words" if name in WITH_WORD_TIMES else "cues")
    assert bool(transcript.warnings) == (name in ("resolve", "console", "headed"))
    if name in WITH_WORD_TIMES:
        assert [w.start for w in transcript.words] == pytest.approx([w[1] for w in WORDS])
    if name in (*WITH_SPEAKERS, "highlights", "whisperx", "apple"):
        assert [word.speaker for word in transcript.words] == [who for *_, who in WORDS]
    for encoding in "utf-8-sig", "utf-16", "utf-8" if name == "colours" else "cp1252":
        saved = ("\n" + FILES[name]).replace("\n", " \r\n").encode(encoding)
        assert read_transcript(saved, "en") == transcript, encoding


def test_whisper_cpp_tokens_that_cut_a_character_apart():
    segment = '{"offsets": {"from": 0, "to": 900}, "text": "蜜蜂", "tokens": [{"text": "@"}]}'
    data = f'{{\n\t"systeminfo": "", "transcription": [{segment}]}}'.encode()
    assert text_of(read_transcript(data.replace(b"@", b"\xe8\x9c"), "zh").words) == "蜜蜂"


@pytest.mark.parametrize("name", ["srt", "whisperx", "openai"])
def test_accents_stored_apart_read_as_letters(name):
    apart = FILES[name].replace("é", "e\u0301").replace("\\u00e9", "e\\u0301")
    assert apart != FILES[name] and read(apart) == read(FILES[name])


def test_a_monologue_with_one_time_has_none():
    transcript = read("<cite>Ada:</cite><time>0:00</time><p>Our bees.</p>")
    assert [(w.text, w.speaker) for w in transcript.words] == [(" Our", "Ada"), (" bees.", "Ada")]


def test_frames_are_parts_of_a_second():
    [word] = read("00:00:01:15 --> 00:00:02:29\nBees.").words
    assert (word.start, word.end) == (1.5, 2.967)


@pytest.mark.parametrize(
    ("text", "spoken"),
    [
        ("WEBVTT\n\n00:01.0 --> 00:02.0\n1999\n\n00:02.0 --> 00:03.0\nit was", "1999 it was"),
        ("00:01.0 --> 00:02.0 https://bees.example has it", "https://bees.example has it"),
        (TT.format('><body><p end="1s">Un<span>believ</span>able</p></body>'), "Unbelievable"),
        ("start time,end time,speaker,dialog\n0:01,0:03,Ada,Bees.", "Bees."),
    ],
)
def test_words_that_look_like_the_format_stay(text, spoken):
    assert text_of(read(text).words) == spoken


def test_words_before_the_first_cue_are_not_lost_in_silence():
    assert "Our bees" in read("WEBVTT\n\nOur bees\n\n" + cues("swarm.")).warnings[0]
    assert not read("WEBVTT\nKind: captions\n\nNOTE Bees\n\n" + cues("swarm.")).warnings


@pytest.mark.parametrize("rest", ["3", "3\n00:0", "3\n00:03.0 --", "3\n00:03.0 --> 00:0"])
def test_a_file_that_breaks_off_gives_its_whole_cues_and_a_warning(rest):
    transcript = read(cues("One.", "Two.") + rest)
    assert text_of(transcript.words) == "One. Two." and "breaks off" in transcript.warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{\\rtf1 Bees}", "RTF"),
        ("Scenarist_SCC V1.0\n\n00:00:01:00\t9420", "SCC"),
        ("{25}{50}Bees", "MicroDVD"),
        ("<SAMI><BODY><SYNC Start=0><P>Bees</BODY></SAMI>", "<SAMI>"),
        ('<transcript><text start="1">Bees</text></transcript>', "<transcript>"),
        ('<?xml version="1.0"?><rss><p>Bees', "<rss>"),
        ("ep 1 0.50 0.25 Our\nep 1 0.75 0.25 bees\nep 1 1.00 0.50 swarm", "layout"),
        ('{"results": {"items": []}}', "no segments"),
        (TT.format('><body><p begin="soon">Bees</p></body>'), "'soon' is not a time"),
        ("Our bees. (00:01)\nThey swarm. (00:04)\nWhy? (00:08)", "layout"),
        (FILES["srt"].replace("--> 00:00:08", "-- 00:00:08"), "line 4"),
        ("Li, Ben 0:01 Our bees.\nAda 0:04 Why?\nAda 0:08 Oh.", "layout"),
        ("start,end,text\n1,2,Our\nx,3,bees", "line 3"),
        ("5:00\nOur\n5:10\nbees\n0:01\nswarm\n0:05\nagain", "line 5"),
    ],
)
def test_what_is_not_read_is_named(text, cause):
    with pytest.raises(BadInputError, match=cause):
        read(text)


@pytest.mark.parametrize(
    ("piece", "count"), [("a ", MAX_TRANSCRIPT_WORDS), ("0.0 --> 1.0\n\n", MAX_TRANSCRIPT_CUES)]
)
def test_limits(piece, count):
    with pytest.raises(TooLargeError, match=f"{count:,}"):
        read(piece * (count + 2))


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.sampled_from([*FILES.values()]),
    st.floats(0, 1),
    st.integers(0, 20),
    st.text('0:.,<>[]\n\t"-9e ', max_size=5),
)
def test_damage_gives_words_in_order_or_a_clear_error(text, place, lost, inserted):
    at = int(place * len(text))
    try:
        words = read(text[:at] + inserted + text[at + lost :]).words
    except BadInputError:
        return
    edges = [time for word in words for time in (word.start, word.end)]
    assert edges == sorted(edges) and 0 <= edges[0] <= edges[-1] < 1e6
