import pytest

from coldopen.transcript import text_of
from transcripts import read


def test_times_of_day_count_from_the_first_caption():
    transcript = read("[ada] 23:59:58\nGood night.\n\n[Ben] 00:00:03\nGood morning.")
    assert [(w.start, w.speaker) for w in transcript.words[::2]] == [(0, "ada"), (5, "Ben")]
    assert "times of day" in transcript.warnings[0]


def test_times_of_day_out_of_order_are_never_negative():
    words = read("14:02:10\nSecond.\n14:02:05\nFirst.").words
    assert [(word.text, word.start) for word in words] == [(" First.", 0), (" Second.", 5)]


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


def test_ranges_of_times_of_day():
    words = read("14:02:01 --> 14:02:03\nOne.\n\n14:02:05 --> 14:02:06\nTwo.").words
    assert [(word.start, word.end) for word in words] == [(0, 2), (4, 5)]


@pytest.mark.parametrize("said", ["10:30", "10:30-11:00"])
def test_a_turn_that_is_only_a_time_is_a_word(said):
    transcript = read(f"Ada  0:01\nWhen?\n\nBen  0:03\n{said}\n")
    assert text_of(transcript.words) == f"When? {said}"


def test_a_heading_is_no_speech_however_late_the_first_time():
    heading = (
        "Bees and their keepers\nMon, Aug 31, 2026\nSUMMARY KEYWORDS\nbees, hives\nSPEAKERS\nAda"
    )
    transcript = read(f"{heading}\n\nAda  0:45\nOne.\n\nAda  0:47\nTwo.\n\nAda  0:49\nThree.")
    assert text_of(transcript.words) == "One. Two. Three." and "Bees" in transcript.warnings[0]
