import pytest

from coldopen.errors import BadInputError
from coldopen.transcript import text_of
from transcripts import read

CAPTIONS = ["so we opened", "seven hives", "and found", "no queen", "in any", "of them"]


@pytest.mark.parametrize(
    "page",
    [
        "Intro\n0:00\n{}\n0:01\n{}\n0:08\n{}\nWhere was she?\n1:02\n{}\n1:05\n{}\n1:09\n{}",
        "0:00\n{}\n0:01\n{}\n0:08\n{}\nThe search\n1:02\n{}\n1:05\n{}\n1:09\n{}",
        "Chapter 1: Intro\n0:00{}\n0:011 second{}\n0:088 seconds{}\nChapter 2: At last.\n"
        "1:021 minute, 2 seconds{}\n1:051 minute, 5 seconds{}\n1:091 minute, 9 seconds{}",
        "0:00\n{}\n0:01\n1 segundo\n{}\n0:08\n8 segundos\n{}\nCapítulo 2: Fin\n"
        "1:02\n1 minuto y 2 segundos\n{}\n1:05\n{}\n1:09\n{}",
        "0:000 秒{}\n0:011 秒{}\n0:088 秒{}\nチャプター 2: 女王\n"
        "1:021 分 2 秒{}\n1:051 分 5 秒{}\n1:091 分 9 秒{}",
    ],
)
def test_chapters_and_spoken_times_are_no_words(page):
    transcript = read(page.format(*CAPTIONS))
    assert text_of(transcript.words) == " ".join(CAPTIONS)
    assert [word.start for word in transcript.words if word.text == " no"] == [62]
    assert ["chapters' titles" in warning for warning in transcript.warnings] == [True]


@pytest.mark.parametrize(
    "caption", ["a day\nand a half", "It was May.\nNobody knew.", "5 seconds", "1 minute later"]
)
def test_speech_that_looks_like_them_stays(caption):
    lines = "".join(f"0:0{n}\n{text}\n" for n, text in enumerate(CAPTIONS, 2))
    transcript = read(f"0:01\n{caption}\n{lines}")
    assert text_of(transcript.words) == " ".join([*caption.split(), *CAPTIONS])


def test_a_page_in_another_language_is_refused():
    with pytest.raises(BadInputError, match="layout"):
        read("0:022 sekuntiaso we\n0:088 sekuntiaopened\n0:1212 sekuntiathem")
