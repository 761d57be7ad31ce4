import pytest

from coldopen import serialization
from coldopen.formats.transcript_writer import write_transcript
from coldopen.transcript import Word, text_of
from transcripts import WITH_SPEAKERS, cues, read


@pytest.mark.parametrize(
    ("texts", "spoken", "speakers"),
    [
        (["Host: It was in\nMay: a cold one."], "It was in May: a cold one.", ["Host"]),
        (["Host: It was in", "May: I know."], "It was in May: I know.", ["Host"]),
        (["Jo | Acme: Hi.", "Al: Hey."], "Hi. Hey.", ["Jo | Acme", "Al"]),
        (["Jo Wu\nHi.", "Al\nHey."], "Hi. Hey.", ["Jo Wu", "Al"]),
        (["Jo\nWho?", "Al\nJo", "Jo\nMe?"], "Who? Jo Me?", ["Jo", "Al"]),
        (
            ["MAN:\nWe saw", "( hums )", "it\nHOST:\nNo,", "AL:\nYes"],
            "We saw it No, Yes",
            ["MAN", "HOST", "AL"],
        ),
        (["<v Rene\u0301>Hi.", "<v René>Bye."], "Hi. Bye.", ["René"]),
        (["Host: Hi.", "Remember: Be kind."], "Hi. Remember: Be kind.", ["Host"]),
        (["Host: Hi.\n- Ann de Wit: Hello.", "Yes."], "Hi. Hello. Yes.", ["Host", "Ann de Wit"]),
        (["Well.", "Jo (she/her): so, yes"], "Well. so, yes", [None, "Jo (she/her)"]),
        (["jo: hi", "iPad 2: hey", "jo: bye"], "hi hey bye", ["jo", "iPad 2"]),
        (["(speaker 0) Hi.", "[SPEAKER_01] Hey."], "Hi. Hey.", ["speaker 0", "SPEAKER_01"]),
        (["<v Jo>One word.", "<v Jo>Bees: Yes."], "One word. Bees: Yes.", ["Jo"]),
        (["Today: the story of bees.", "Yes."], "Today: the story of bees. Yes.", [None]),
        (["Today: A story.", "Yes."], "Today: A story. Yes.", [None]),
        (["Tonight: A story."], "Tonight: A story.", [None]),
        (["Hoy: la historia."], "Hoy: la historia.", [None]),
        (["Star Wars: A New Hope came out."], "Star Wars: A New Hope came out.", [None]),
        (
            ["Today: bees.", "Jo: Hi.", "Al: Hey.", "Yes.", "So.", "Jo: Bye."],
            "Today: bees. Hi. Hey. Yes. So. Bye.",
            [None, "Jo", "Al"],
        ),
        (["John: A story.", "Yes."], "A story. Yes.", ["John"]),
        (["John Smith: A story.", "Yes."], "A story. Yes.", ["John Smith"]),
        (["OLD MAN: a story.", "Yes."], "a story. Yes.", ["OLD MAN"]),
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
