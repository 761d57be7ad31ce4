import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from coldopen.audio.acoustic_model import SILENCE, acoustic_model
from coldopen.text.pronunciation import pronunciations


@pytest.mark.parametrize(
    ("written", "said"),
    [
        (" 2020.", "twenty twenty"),
        (" 2020.", "two thousand twenty"),
        (" 1905", "nineteen oh five"),
        (" 1,200,043", "one million two hundred thousand forty three"),
        (" $1.5", "one point five dollars"),
        (" 40%,", "forty percent"),
        (" ChatGPT", "chat gee pea tea"),
        (" “Don’t", "don't"),
        (" café.com", "cafe dot com"),
        (" molassestank", "molasses tank"),
    ],
)
def test_a_word_may_be_said_as_it_is_read_aloud(written, said):
    assert sum((pronunciations(word)[0] for word in said.split()), ()) in pronunciations(written)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.text("aqxAZ'09$%.,- \t\né²你", max_size=80))
@example("A'0")
def test_any_text_gives_phones_that_the_model_knows(text):
    for phones in pronunciations(text):
        assert len(acoustic_model().senones(phones, SILENCE, SILENCE)) == 3 * len(phones)
