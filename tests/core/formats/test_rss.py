import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from coldopen.errors import BadInputError
from coldopen.formats.rss_reader import read_feed, xml_safe
from coldopen.service.feeds.rss_writer import soundbites
from service.feeds import NAMESPACES, document, item

BASE = "https://example.com/show/feed.xml"
CLEAN = document([item(1, "/a.mp3?x=1&amp;y=2"), item(2, "/b.mp3?x=1&amp;y=2")], "Café & Co’s")


@pytest.mark.parametrize(
    "saved",
    [
        b"\xef\xbb\xbf" + CLEAN,
        b'\n<?xml version="1.0"?>' + CLEAN,
        b"<br><b>Warning</b>: headers already sent\n" + CLEAN + b"<script></script>",
        CLEAN.decode().encode("utf-16"),
        CLEAN.decode().encode("cp1252"),
        b'<?xml version="1.0" encoding="windows-1252"?>' + CLEAN.decode().encode("cp1252"),
        CLEAN.replace("é".encode(), b"&eacute;"),
        CLEAN.replace(b"&amp;", b"&"),
        CLEAN.replace(b"<language>", b"<description>1 < 2 &gtgt; \x0b&#0;</description><language>"),
        CLEAN.replace(b"<language>", b"<description><![CDATA[&]]>&x;</description><language>"),
        CLEAN.replace(b"xmlns:itunes", b"xmlns:other"),
        CLEAN.replace(b"dtds/podcast", b"DTDs/Podcast"),
        CLEAN.replace(b"<rss ", b'<rss xmlns="http://backend.userland.com/rss2" '),
        CLEAN.replace(b"</channel></rss>", b"<item><title>Cut sh"),
    ],
    ids=range(14),
)
def test_a_careless_feed_reads_as_a_clean_one(saved):
    feed = read_feed(saved, BASE)
    assert (feed.title, feed.language) == ("Café & Co’s", "en")
    assert feed.items == read_feed(CLEAN, BASE).items
    assert [(found.url, found.seconds) for found in feed.items] == [
        ("https://example.com/b.mp3?x=1&y=2", 1800),
        ("https://example.com/a.mp3?x=1&y=2", 1800),
    ]


@pytest.mark.parametrize(
    "data", [b"", b"<html><body>Hello", b"{}", b"ID3\x03\x00\xff\xfb", b"<rss/>"]
)
def test_what_is_no_feed_is_named_so(data):
    with pytest.raises(BadInputError, match="not an RSS feed"):
        read_feed(data)


def test_items_that_cannot_be_played_or_repeat_are_left_out_with_a_warning():
    items = [
        item(1),
        item(1, "/repeat.mp3"),
        item(2).replace("audio/mpeg", "application/pdf"),
        item(3, "ftp://example.com/a.mp3"),
        "<item><title>A blog post</title></item>",
        '<item><pubDate>soon</pubDate><enclosure url=" /bare.mp3 " length="-"/></item>',
    ]
    feed = read_feed(document(items).replace(b"en-US", b"English (US)"), BASE)
    assert [found.guid for found in feed.items] == ["guid-1", "https://example.com/bare.mp3"]
    assert feed.items[0].url.endswith("/audio.mp3") and feed.language is None
    assert [warning[-2:] for warning in feed.warnings[1:]] == ["3.", "1."]


def test_the_most_exact_transcript_in_the_shows_language_is_taken():
    offers = [("text/html", "en"), ("application/srt", "en"), ("text/vtt", "en-GB")]
    tags = "".join(
        f'<podcast:transcript url="/{number}" type="{kind}" language="{language}"/>'
        for number, (kind, language) in enumerate([*offers, ("application/json", "es")])
    )
    [found] = read_feed(document([item(1, more=tags)]), BASE).items
    assert found.transcript_url == "https://example.com/2"


def test_an_entity_never_reads_a_file(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    doctype = f'<!DOCTYPE rss [<!ENTITY x SYSTEM "{secret.as_uri()}">]>'.encode()
    assert "hidden" not in read_feed(doctype + CLEAN.replace(b"Co", b"&x;"), BASE).title


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.integers(0, len(CLEAN)), st.integers(0, 30), st.binary(max_size=6))
def test_damage_anywhere_gives_a_feed_or_a_clear_error(at, lost, inserted):
    try:
        feed = read_feed(CLEAN[:at] + inserted + CLEAN[at + lost :], BASE)
    except BadInputError:
        return
    assert all(found.url.lower().startswith("http") for found in feed.items)
    assert feed.title == xml_safe(feed.title)


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=300), st.lists(st.floats(1, 200), min_size=1, max_size=4))
def test_a_soundbite_is_well_formed_and_within_the_specification(text, lengths):
    found = soundbites([{"start": 5, "end": 5 + length, "text": text} for length in lengths])
    assert found
    for soundbite in found:
        [tag] = etree.fromstring(f'<a xmlns:podcast="{NAMESPACES["podcast"]}">{soundbite.tag}</a>')
        assert len(tag) == 0 and len(tag.text or "") <= 128
        assert min(15, max(lengths) - 0.01) <= float(tag.get("duration")) <= 120
