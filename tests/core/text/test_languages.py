import pytest

from coldopen.errors import BadInputError
from coldopen.text.languages import detect, normalise


@pytest.mark.parametrize(
    ("code", "language"),
    {"en-US": "en", "EN": "en", "pt_BR": "pt", "deu": "de", "nb": "no", "tl": "tl"}.items(),
)
def test_codes_are_spelt_as_whisper_does(code, language):
    assert normalise(code) == language


@pytest.mark.parametrize("code", ["", "xx", "und", "english", "../en", "x-private"])
def test_what_is_no_language(code):
    with pytest.raises(BadInputError, match="not a language"):
        normalise(code)


@pytest.mark.parametrize("text", ["Hello world.", "Ok, so no.", "We die in Paris", "1 2 3"])
def test_short_english_is_english(text):
    assert detect(text) == "en"


def test_an_opening_in_another_language_does_not_decide():
    advert = "This episode is brought to you by our friends. " * 40
    assert detect(advert + "Heute sprechen wir über das Wetter im Norden. " * 400) == "de"
