import pytest

from coldopen.text.sensitive import is_unsafe, strong_language


@pytest.mark.parametrize(
    "text",
    [
        "I'd just kill myself.",
        "She took her own life.",
        "Er dachte an Selbstmord.",
        "A RETARD!",
        "He was shot in the head.",
        "Her number is 555-010-4477.",
        "Write to jo.b at gmail dot com.",
    ],
)
def test_unsafe_talk_is_known(text):
    assert is_unsafe(text)


@pytest.mark.parametrize(
    "text",
    [
        "We shot ourselves in the foot.",
        "He graduated magna cum laude in Scunthorpe.",
        "It took my life savings.",
        "The rapper ate grapes with his therapist.",
        "We shot it in the spring of 2019.",
        "That was fucking great.",
    ],
)
def test_what_only_looks_like_it_is_not(text):
    assert not is_unsafe(text)


def test_strong_language_is_named_once():
    assert strong_language("Shit, shit! A fucking shiitake.") == ["fucking", "shit"]
