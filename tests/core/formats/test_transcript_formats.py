"""One short talk, as each tool exports it."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from coldopen import serialization
from coldopen.errors import BadInputError, TooLargeError
from coldopen.formats.transcript_reader import read_transcript
from coldopen.formats.transcript_writer import write_transcript
from coldopen.limits import MAX_TRANSCRIPT_CUES, MAX_TRANSCRIPT_WORDS
from coldopen.transcript import Word, text_of

TALK = [
    (2, 5, "Ada", "Our bees didn't swarm in 2019."),
    (6, 8, "Ben Li", "Why not, do you think?"),
    (9, 12, "Ada", "The café’s roof was too cold."),
]
SPOKEN = " ".join(text for *_, text in TALK)
TT = '<tt xmlns="http://www.w3.org/ns/ttml" xmlns:p="http://www.w3.org/ns/ttml#parameter" {}</tt>'


def rows(form, head="", tail=""):
    lines = (form.format(s=s, e=e, d=e - s, who=who, text=text) for s, e, who, text in TALK)
    return head + "".join(lines) + tail


def word_rows(start, end, text):
    step = (end - start) / len(text.split())
    return [(w, start + n * step, start + (n + 1) * step) for n, w in enumerate(text.split())]


WORDS = [(*word, who) for s, e, who, text in TALK for word in word_rows(s, e, text)]


def whisper(word, **more):
    segments = [
        {
            "start": s,
            "end": e,
            "text": f" {text}",
            "words": [word(*w) for w in word_rows(s, e, text)],
        }
        | dict.fromkeys(more, who)
        for s, e, who, text in TALK
    ]
    return json.dumps({"text": SPOKEN, "segments": segments, "language": "en"})


def highlighted(start, end, who, text):
    yield f"{start}.0 --> {start}.0\n[{who}]: {text}\n\n"
    for word, s, e in word_rows(start, end, text):
        if not word[0].isdigit():
            yield f"{s:.3f} --> {e:.3f}\n[{who}]: {text.replace(word, f'<u>{word}</u>', 1)}\n\n"


def spans(start, end, who, text, origin):
    inner = (
        f'<span begin="{s - origin:.2f}" end="{e - origin:.2f}">{word}</span>'
        for word, s, e in word_rows(start, end, text)
    )
    return f'<p begin="{start}s" end="{end}s" agent="{who}">{"".join(inner)}</p>'


WITH_SPEAKERS = {
    "srt": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n{who}: {text}\n\n"),
    "vtt": rows("00:{s:02}.000 --> 00:{e:02}.000\n<v.loud {who}>{text}</v>\n\n", "WEBVTT\n\n"),
    "whisperx srt": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n[{who}]: {text}\n\n"),
    "brackets": rows("00:00:{s:02},000 --> 00:00:{e:02},000\n[{who}] {text}\n\n"),
    "teams": rows("0:0:{s}.0 --> 0:0:{e}.0\n{who}\n{text}\n\n"),
    "premiere": rows("00;00;{s:02};00 - 00;00;{e:02};00\n{who}\n{text}\n\n"),
    "premiere csv": rows(
        '"{who}","00:00:{s:02}:00","00:00:{e:02}:00","{text}"\n',
        '"Speaker Name","Start Time","End Time","Text"\n',
    ),
    "otter": rows("{who}  0:{s:02}  \n{text}\n\n", tail="Transcribed by https://otter.ai"),
    "riverside": rows("{who} (00:{s:02}.000)\n{text}\n\n"),
    "rev": rows("{who} ({s:02}.0s): {text}\n"),
    "markdown": rows("**{who}:** [00:00:{s:02}] {text}\n\n"),
    "descript": rows("[00:00:{s:02}] **{who}:** {text}\n\n"),
    "word": rows("00:00:{s:02} {who}\n{text}\n"),
    "name above": rows("{who}:\n0:{s:02}\n{text}\n\n"),
    "html": rows("<cite>{who} :</cite><time>0:{s:02}</time><p>{text}</p>"),
    "page": rows(
        "<p><time>00:{s:02}</time> <b>{who}:</b> {text}",
        "<!DOCTYPE html><title>Bees</title><script>a<b</script><nav>Home</nav>",
    ),
    "ass": rows(
        "Dialogue: 0:00:{s:02}.00,0:00:{e:02}.00,{who},{{\\i1}}{text}{{a note}}\n" * 2,
        "[Script Info]\n[Events]\nFormat: Start, End, Name, Text\nComment: 0:00:00.00,,,No\n",
    ),
    "audacity": rows("{s},000000\t{e},000000\t[[{who}]]{text}\n\\\t100.0\t900.0\n"),
    "ttml": TT.format(
        rows(
            '<p begin="{s}0t" dur="{d}000ms" agent="{who}">{text}</p>',
            'p:tickRate="10"><body>',
            "</body>",
        )
    ),
    "no ends": json.dumps(
        {"segments": [{"speaker": who, "startTime": s, "body": text} for s, _, who, text in TALK]}
    ),
}
WITH_WORD_TIMES = {
    "highlights": "".join(cue for row in TALK for cue in highlighted(*row)),
    "ttml spans": TT.format(f"><body>{''.join(spans(*r, r[0]) for r in TALK)}</body>"),
    "apple": TT.format(f"><body>{''.join(spans(*r, 0) for r in TALK)}</body>"),
    "whisper": whisper(lambda w, s, e: {"word": f" {w}", "start": s, "end": e}),
    "whisperx": whisper(
        lambda w, s, e: {"word": w} | ({} if w[0].isdigit() else {"start": s, "end": e}), speaker=1
    ),
    "openai": json.dumps(
        {"text": SPOKEN, "words": [
            {"word": w.strip(".,?"), "start": s, "end": e} for w, s, e, _ in WORDS
        ]}
    ),
    "deepgram": json.dumps(
        {"results": {"channels": [{"alternatives": [{"words": [
            {"word": "x", "punctuated_word": w, "start": s, "end": e, "speaker": len(who) % 2}
            for w, s, e, who in WORDS
        ]}]}]}}
    ),
    "assemblyai": json.dumps(
        {"language_code": "en_us", "text": SPOKEN, "utterances": None, "words": [
            {"text": w, "start": round(s * 1000), "end": round(e * 1000), "speaker": who[0]}
            for w, s, e, who in WORDS
        ]}
    ),
    "tokens": "".join(
        f"[{s:.3f}s --> {s:.3f}s]   {w[:2]}\n[{s:.3f}s --> {e:.3f}s]  {w[2:]}\n" if w[2:]
        else f"[{s:.3f}s --> {e:.3f}s]   {w}\n"
        for w, s, e, _ in WORDS
    ),
}  # fmt: skip
OTHERS = {
    "frames": rows("00:00:{s:02}:00 --> 00:00:{e:02}:00\n{text}\n\n"),
    "resolve": rows("01:00:{s:02},000 --> 01:00:{e:02},000\n<b>{text}</b>\n\n"),
    "one line": rows("00:{s:02}.000 –> 00:{e:02}.000 {text}\n"),
    "sbv": rows("0:00:{s:02}.000,0:00:{e:02}.000\n{text}\n\n"),
    "console": rows("[00:{s:02}.000 --> 00:{e:02}.000]  {text}\n", "Detected language: English\n"),
    "tsv": rows("{s}000\t{e}000\t{text}\n", "start\tend\ttext\n"),
    "spreadsheet": rows('{s}.000;{e}.000;"{text}";\n', "Bees;;;\n;;;\nStart;End;Text;\n"),
    "floats": rows('{s}000.0,{e}000.0,"{text}"\n', "start,end,text\n"),
    "colours": rows("[00:{s:02}.000 --> 00:{e:02}.000]  \x1b[38;5;71m{text}\x1b[0m\n"),
    "headed": rows("0:{s:02}\n{text}\n", "Keywords: bees, hives, roofs\n" * 5),
    "with a log": rows("[00:{s:02}.000 --> 00:{e:02}.000]   {text}\n", tail="whisper_print: 3 ms"),
    "spans": rows("<span>0:{s:02}</span> <span>{text}</span><br>"),
    "youtube": rows("0:{s:02}\n{text}\n"),
    "youtube page": rows("0:{s:02}{s} seconds{text}\n"),
    "one line each": rows("0:{s:02} {text}\n"),
    "inline": rows("[00:00:{s:02}] {text} "),
    "whisper.cpp": json.dumps(
        {
            "transcription": [
                {"offsets": {"from": s * 1000, "to": e * 1000}, "text": f" {t}"}
                for s, e, _, t in TALK
            ]
        }
    ),
}
FILES = WITH_SPEAKERS | WITH_WORD_TIMES | OTHERS


def read(text):
    return read_transcript(text.encode(), "en")


def turns(transcript):
    return [transcript.words[place] for place in (0, 6, 11)]


def cues(*texts):
    return "".join(f"{n}\n00:{n:02}.0 --> 00:{n + 1:02}.0\n{t}\n\n" for n, t in enumerate(texts, 1))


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


@pytest.mark.parametrize(
    ("encoding", "text"),
    [
        ("cp1250", "Dziś mówimy o pszczołach. Każdy ul ma swoją królową."),
        ("cp1251", "Сегодня мы говорим о пчёлах. В каждом улье своя королева."),
        ("cp1254", "Bugün arılardan söz ediyoruz. Balı güneş ışırken toplarız."),
        ("gbk", "今天我们聊聊蜜蜂。每个蜂巢都有一只蜂王。"),
        ("utf-8", "Bees are 蠭蠆 in old books."),
    ],
)
def test_code_pages(encoding, text):
    assert text_of(read_transcript(cues(text).encode(encoding)).words) == text


def test_whisper_cpp_tokens_that_cut_a_character_apart():
    segment = '{"offsets": {"from": 0, "to": 900}, "text": "蜜蜂", "tokens": [{"text": "@"}]}'
    data = f'{{\n\t"systeminfo": "", "transcription": [{segment}]}}'.encode()
    assert text_of(read_transcript(data.replace(b"@", b"\xe8\x9c"), "zh").words) == "蜜蜂"


def test_times_of_day_count_from_the_first_caption():
    transcript = read("[ada] 23:59:58\nGood night.\n\n[Ben] 00:00:03\nGood morning.")
    assert [(w.start, w.speaker) for w in transcript.words[::2]] == [(0, "ada"), (5, "Ben")]
    assert "times of day" in transcript.warnings[0]


def test_times_of_day_out_of_order_are_never_negative():
    words = read("14:02:10\nSecond.\n14:02:05\nFirst.").words
    assert [(word.text, word.start) for word in words] == [(" First.", 0), (" Second.", 5)]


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
    ("texts", "spoken", "speakers"),
    [
        (["Host: It was in\nMay: a cold one."], "It was in May: a cold one.", ["Host"]),
        (["Host: It was in", "May: I know."], "It was in May: I know.", ["Host"]),
        (["Jo | Acme: Hi.", "Al: Hey."], "Hi. Hey.", ["Jo | Acme", "Al"]),
        (["Jo Wu\nHi.", "Al\nHey."], "Hi. Hey.", ["Jo Wu", "Al"]),
        (["Host: Hi.", "Remember: Be kind."], "Hi. Remember: Be kind.", ["Host"]),
        (["Host: Hi.\n- Ann de Wit: Hello.", "Yes."], "Hi. Hello. Yes.", ["Host", "Ann de Wit"]),
        (["Well.", "Jo (she/her): so, yes"], "Well. so, yes", [None, "Jo (she/her)"]),
        (["jo: hi", "iPad 2: hey", "jo: bye"], "hi hey bye", ["jo", "iPad 2"]),
        (["(speaker 0) Hi.", "[SPEAKER_01] Hey."], "Hi. Hey.", ["speaker 0", "SPEAKER_01"]),
        (["<v Jo>One word.", "<v Jo>Bees: Yes."], "One word. Bees: Yes.", ["Jo"]),
        (["主持人：你好。", "嘉宾：大家好。"], "你好。大家好。", ["主持人", "嘉宾"]),
    ],
)
def test_labels_are_told_from_speech(texts, spoken, speakers):
    words = read(cues(*texts)).words
    assert text_of(words) == spoken
    assert [*dict.fromkeys(word.speaker for word in words)] == speakers


@pytest.mark.parametrize("format", ["txt", "json", "vtt", "srt"])
@pytest.mark.parametrize("name", ["Ben Li", "dj_k", "<b> & co: x"])
def test_speakers_are_written_out_again(format, name):
    transcript = read(
        WITH_SPEAKERS["no ends"].replace(
            "Ben Li", name.replace("<b>", "<") if format == "txt" else name
        )
    )
    again = read(write_transcript(transcript, format))
    assert [(w.text, w.speaker) for w in again.words] == [
        (w.text, w.speaker) for w in transcript.words
    ]


def test_a_word_with_no_speaker_is_stored_as_the_release_stored_it():
    assert b"speaker" not in serialization.dump(Word(" a", 0, 1))
    assert (
        serialization.load(Word, serialization.dump(Word(" a", 0, 1, speaker="Jo"))).speaker == "Jo"
    )


@pytest.mark.parametrize(
    "text",
    [
        "We met at\n10:30 and left.\nIt was late.\nWe had lunch at\n12:30 or so.\nA.\nB.\nC.\nD.",
        "He read from\nthe book, slowly and with care.\nJohn 3:16\nand then\nLuke 2:10",
    ],
)
def test_times_in_prose_are_words(text):
    transcript = read(text)
    assert (text_of(transcript.words), transcript.timing) == (" ".join(text.split()), "none")


def test_a_spoken_time_on_a_line_of_its_own_is_a_word():
    assert (
        text_of(read("0:01\nWe met at\n0:03\n10:30\n0:05\nsharp.").words)
        == "We met at 10:30 sharp."
    )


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
