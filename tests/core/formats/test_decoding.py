import pytest

from coldopen.formats.decoding import decode
from transcripts import cues

ENGLISH = [
    "We opened the hives in the first week of May.",
    "Nobody had seen the queen since the winter.",
    "So what did you do about it?",
    "We waited, and then we asked a neighbour.",
]
POLISH = "Dziś mówimy o pszczołach. Każdy ul ma swoją królową."
RUSSIAN = "Сегодня мы говорим о пчёлах. В каждом улье своя королева."
GERMAN = "Heute geht es um Bienen. Jedes Volk hat eine Königin, die größer ist als die übrigen."
JAPANESE = "今日はミツバチの話です。巣には女王が一匹います。"


def assert_read(lines, encoding):
    for text in cues(*lines), "\r\n".join(lines), "\r".join(lines):
        assert decode(text.encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    "word", ["café", "naïve", "it’s", "“no”", "so—then", "well…", "£20", "€20", "Müller", "Niño"]
)
def test_english_with_one_word_beyond_ascii(word, encoding):
    assert_read([*ENGLISH, f"He wrote {word} on it."], encoding)


@pytest.mark.parametrize(
    ("encodings", "text"),
    [
        ("cp1252 mac_roman", GERMAN),
        ("cp1252 mac_roman", "It’s the queen’s cell, and we don’t touch it. That’s the rule."),
        ("cp1250 iso8859_2", POLISH),
        ("cp1251 koi8_r iso8859_5 cp866", RUSSIAN),
        ("cp1253 iso8859_7", "Άλλη μια μέρα με τις μέλισσες. Κάθε κυψέλη έχει μια βασίλισσα."),
        ("cp1254", "Bugün arılardan söz ediyoruz. Balı güneş ışırken toplarız."),
        ("cp1255", "היום נדבר על דבורים. בכל כוורת יש מלכה אחת."),
        ("cp1256", "نتحدث اليوم عن النحل. في كل خلية ملكة واحدة."),
        ("cp1257", "Šiandien kalbėsime apie bites. Kiekvienas avilys turi savo motinėlę."),
        ("cp874", "วันนี้เราจะพูดถึงผึ้ง ทุกรังมีนางพญาหนึ่งตัว"),
        ("gbk", "今天我们聊聊蜜蜂。每个蜂巢都有一只蜂王。"),
        ("big5", "今天我們聊聊蜜蜂。每個蜂巢都有一隻蜂王。"),
        ("shift_jis euc_jp iso2022_jp", JAPANESE),
        ("cp949", "오늘은 꿀벌 이야기입니다. 벌집마다 여왕이 있습니다."),
        ("utf-8-sig utf-32", "Bees are 蠭蠆 in old books."),
        ("utf-8", "Bees are 蠭蠆 in old books."),
    ],
)
def test_code_pages(encodings, text):
    for encoding in encodings.split():
        assert_read([text], encoding)


@pytest.mark.parametrize("text", ["A café.", GERMAN * 300, RUSSIAN, JAPANESE], ids=len)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_stray_windows_byte_in_utf_8(text, encoding):
    assert decode(text.encode(encoding) + b" It\x92s so.") == f"{text} It’s so."
