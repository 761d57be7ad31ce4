import pytest

from coldopen.text.languages import with_script
from coldopen.text.scripts import in_script
from coldopen.transcript import Word, text_of


def test_only_a_chinese_tag_keeps_its_script():
    assert {with_script(tag) for tag in ("zh-TW", "zh-HK", "zh-Hant", "cmn-TW")} == {"zh-Hant"}
    assert {with_script(tag) for tag in ("zh-CN", "zh-SG", "zh-Hans-HK")} == {"zh-Hans"}
    assert (with_script("zh"), with_script("pt-BR")) == ("zh", "pt")


@pytest.mark.parametrize(
    ("tag", "text"),
    [
        ("zh-TW", "我發現頭髮 iPhone軟件"),
        ("zh-CN", "我发现头发 iPhone软件"),
        (None, "我發现头发 iPhone软件"),
    ],
)
def test_characters_are_converted_in_their_context(tag, text):
    texts = [*"我發现头发", " iPhone", *"软件"]
    words = in_script([Word(t, at, at + 1) for at, t in enumerate(texts)], tag)
    assert text_of(words) == text
    assert [len(word.text) for word in words] == [*map(len, texts)]
