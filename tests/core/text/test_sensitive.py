import pytest

from coldopen.text.sensitive import is_unsafe, strong_language


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "I'd just kill myself."),
        ("en", "She took her own life today."),
        ("en", "She ended her life tonight."),
        ("en", "He took his own life back in 2019."),
        ("en", "I wanted to kill myself sometimes."),
        ("en", "He hanged himself off the balcony."),
        ("en", "I don’t want to be alive anymore."),
        ("en", "He threw himself off a bridge."),
        ("en", "A RETARD!"),
        ("en", "He shot her in the back of the head."),
        ("en", "Her number is (555) 010-4477."),
        ("en", "Write to jo.b at gmail dot com."),
        ("de", "Er dachte an Selbstmord."),
        ("de", "Sie hat sich das Leben genommen."),
        ("de", "Das war ein Blowjob."),
        ("es", "Se quitó la vida."),
        ("fr", "Il s'est pendu."),
        ("it", "Si è tolto la vita."),
        ("pt", "Ele se matou."),
    ],
)
def test_unsafe_talk_is_known(language, text):
    assert is_unsafe(text, language)


@pytest.mark.parametrize(
    ("language", "text"),
    [
        ("en", "We shot ourselves in the foot."),
        ("en", "He graduated magna cum laude in Scunthorpe."),
        ("en", "It took my life savings."),
        ("en", "It touched my life, and she told her life story."),
        ("en", "I offer myself as an example, so don't cut yourself short."),
        ("en", "Prices stabilized in the face of inflation."),
        ("en", "She was an engineer at Yahoo for years."),
        ("en", "The rapper ate grapes with his therapist."),
        ("en", "We shot it in the spring of 2019."),
        ("en", "That was fucking great."),
        ("fr", "Le train est en retard."),
        ("ro", "Cum te cheamă?"),
        ("sv", "Nu är det slut."),
    ],
)
def test_what_only_looks_like_it_is_not(language, text):
    assert not is_unsafe(text, language)


def test_strong_language_is_named_once():
    assert strong_language("Shit, shit! A fucking shiitake.", "en") == ["fucking", "shit"]
    assert strong_language("Merde, fuck, en retard.", "fr") == ["fuck", "merde"]
