import re
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from lxml import etree

from coldopen.errors import BadInputError
from coldopen.formats.feed_times import read_date, read_duration
from coldopen.formats.lenient_xml import xml_safe
from coldopen.formats.rss_reader import read_feed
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
        ("https://example.com/b.mp3?x=1&y=2", 45),
        ("https://example.com/a.mp3?x=1&y=2", 45),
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
    assert [warning[-2:] for warning in feed.warnings] == ["3.", "1.", "1."]


def numbers(data):
    return [int(found.title[-1]) for found in read_feed(data, BASE).items]


@pytest.mark.parametrize(
    "notes",
    [
        "<description>One<br>two</description>",
        "<description><p>One<p><img src=a.png alt='x'>two</b></description>",
        "<description>One <me@example.com> two" + "<p>" * 300 + "</description>",
        "<description><![CDATA[One two</description>",
        "<description>One two",
    ],
    ids=range(5),
)
@pytest.mark.parametrize("before", ["<guid>", "</item>"])
def test_a_tag_left_open_costs_no_episode(notes, before):
    items = [
        re.sub("<description>.*</description>", "", item(n)).replace(before, notes + before)
        for n in (3, 2, 1)
    ]
    feed = read_feed(document(items), BASE)
    assert [(found.guid, found.seconds) for found in feed.items] == [
        (f"guid-{n}", 45) for n in (3, 2, 1)
    ]
    assert all(found.description.startswith("One") for found in feed.items)


@pytest.mark.parametrize(
    ("clean", "careless"),
    [
        ("</item>", ""),
        ("</language>", "</language></channel>"),
        ("</language>", "</language></channel></rss>"),
        ("audio/mpeg", "text/html; charset=UTF-8"),
        ("<enclosure ", '<media:content xmlns:media="http://search.yahoo.com/mrss/" '),
        ("<enclosure ", '<media:content url="/a.png" medium="image"/><media:content '),
        ("guid-2", "guid-3"),
    ],
)
def test_episodes_are_found_wherever_they_were_put(clean, careless):
    data = document(item(n, f"/{n}.mp3") for n in (3, 2, 1)).decode().replace(clean, careless)
    assert [found.url[-5:] for found in read_feed(data.encode(), BASE).items] == [
        f"{n}.mp3" for n in (3, 2, 1)
    ]


def test_a_feed_that_breaks_off_says_so_and_gives_no_half_item():
    feed = read_feed(CLEAN[: CLEAN.rindex(b"</item>")], BASE)
    assert [found.guid for found in feed.items] == ["guid-1"]
    assert "stops before its end" in feed.warnings[-1]


@pytest.mark.parametrize("listed", [(4, 3, 2, 1), (1, 2, 3, 4)])
@pytest.mark.parametrize("undated", [1, 3, 4])
def test_an_undated_episode_keeps_its_place(listed, undated):
    items = [item(n).replace("pubDate", "other" if n == undated else "pubDate") for n in listed]
    assert numbers(document(items)) == [4, 3, 2, 1]


@pytest.mark.parametrize(
    "text",
    [
        "Mo, 02 Mär 2026 01:00:00 +0100",
        "mar., 2 mars 2026 00:00:00 GMT",
        "lunes, 2 de marzo de 2026",
        "Mon, 02 Mar 2026",
        "Sun, 01 Mar 2026 24:00:00 GMT",
        "March 2nd, 2026",
        "02.03.2026 00:00",
        "2026/03/02",
        "2026-03-02T01:00:00+01:00",
        "1772409600",
    ],
)
def test_dates(text):
    assert read_date(text) == datetime(2026, 3, 2, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("text", ["01/02/2026", "March 2026", "12:30", "soon", "9" * 60])
def test_an_unclear_date_is_none(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    ("text", "size", "seconds"),
    [
        ("1800000", None, 1800),
        ("30000", 480_000, 30),
        ("30000", None, 30000),
        ("50000", 800_000_000, 50000),
        ("3600", 100_000, 3600),
        ("45:10:00", 40_000_000, None),
    ],
)
def test_durations(text, size, seconds):
    assert read_duration(text, size) == seconds


@pytest.mark.parametrize(
    "title",
    [
        b"<![CDATA[Caf&eacute; &amp; Co&#8217;s R&notes]]>",
        b"Caf\xe9 &amp; Co\x92s R&amp;notes",
        b"Caf\xc3\xa9 &amp;amp; Co&#146;s R&amp;notes",
    ],
)
def test_titles_read_as_they_were_typed(title):
    data = b'<?xml version="1.0" encoding="ISO-8859-1"?>' + document([], "@").replace(b"@", title)
    assert read_feed(data).title == "Café & Co’s R&notes"


def test_atom():
    feed = read_feed(
        b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="de"><title>Bees</title>
        <author><name>Ada</name></author><link href="/site"/><link rel="next" href="?page=2"/>
        <entry xml:base="/media/"><id>urn:1</id><title type="html">&lt;b>Hives&lt;/b></title>
        <updated>2030-01-01T00:00:00Z</updated><published>1971-01-01T00:00:00Z</published>
        <summary>All about them</summary><link href="/post"/>
        <link rel="enclosure" href="1.mp3" length="5"/></entry></feed>""",
        BASE,
    )
    assert (feed.title, feed.author, feed.language) == ("Bees", "Ada", "de")
    assert (feed.link, feed.next_page) == ("https://example.com/site", f"{BASE}?page=2")
    [entry] = feed.items
    assert (entry.guid, entry.title, entry.description) == ("urn:1", "Hives", "All about them")
    assert (entry.url, entry.published_at) == ("https://example.com/media/1.mp3", 365 * 86400)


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


def test_a_cdata_section_that_lost_its_end_takes_no_episode_with_it():
    noted = CLEAN.replace(b"<item>", b"<item><description><![CDATA[Bees]]></description>")
    feed = read_feed(noted.replace(b"]]>", b"", 1), BASE)
    assert feed.items == read_feed(noted, BASE).items and len(feed.items) == 2
    assert "mended" in feed.warnings[0]


def test_an_enclosure_in_no_item_is_named():
    feed = read_feed(CLEAN.replace(b"<item>", b"", 1), BASE)
    assert len(feed.items) == 1 and feed.warnings[-1].endswith("stand in no item: 1.")
