"""The commands on the sample's script, as a transcript, so that no speech model is needed."""

import csv
import json
from dataclasses import replace
from uuid import uuid4
from xml.etree import ElementTree

import av
import pytest
from click.testing import CliRunner

from chat_server import chat_server, saying
from coldopen.formats.transcript_reader import read_transcript
from coldopen.formats.transcript_writer import write_transcript
from coldopen_app.cli import main

FEED = """<rss xmlns:itunes="http://www.itunes.com/dtds/podcast-1.0.dtd"><channel>
<title>Small Wonders & Co</title><itunes:category text="History"/></channel></rss>"""


def run(*arguments, code=0):
    result = CliRunner().invoke(main, [*map(str, arguments)], catch_exceptions=False)
    assert result.exit_code == code, result.output
    return result


@pytest.fixture(scope="module")
def script(sample):
    return sample.with_name("script.txt")


@pytest.fixture(scope="module")
def timed(script, tmp_path_factory):
    """At a steady pace, which is about the recording's."""
    transcript = replace(read_transcript(script.read_bytes(), "en"), timing="words")
    path = tmp_path_factory.mktemp("timed") / "episode.json"
    path.write_text(write_transcript(transcript, "json"), "utf-8")
    return path


def test_the_story_is_listed_and_exported(sample, timed, tmp_path):
    listing = run("stories", sample, "--transcript", timed, "-o", tmp_path).stdout
    stories = json.loads(run("analyze", timed, "--json").stdout)["stories"]
    assert listing.startswith(f"Stories: {len(stories)}.")
    told = " ".join(story["text"] for story in stories)
    assert "wall of molasses" in told
    assert "umbrella" not in told
    with av.open(tmp_path / "episode.story-1.mp3") as file:
        seconds = stories[0]["end"] - stories[0]["start"]
        assert file.duration / 1e6 == pytest.approx(seconds, abs=1.5)


def test_the_ad_is_left_out_and_reported_with_its_time(timed):
    result = run("strip-promos", timed, "--format", "vtt")
    assert result.stdout.startswith("WEBVTT")
    assert "molasses" in result.stdout
    assert "Drizzle" not in result.stdout
    assert "Left out: 0:" in result.stderr


def test_chapters_are_printed_and_written_into_a_copy(sample, timed, tmp_path):
    result = run("chapters", sample, "--transcript", timed, "-o", tmp_path / "copy.mp3")
    titles = [chapter["title"] for chapter in json.loads(result.stdout)["chapters"]]
    assert "molasses" in " ".join(titles).lower()
    with av.open(tmp_path / "copy.mp3") as file:
        assert [chapter["metadata"]["title"] for chapter in file.chapters()] == titles


def test_a_language_model_titles_the_chapters_or_a_warning_says_why_not(timed, monkeypatch):
    with chat_server() as server:
        monkeypatch.setenv("COLDOPEN_LLM_URL", server.url)
        monkeypatch.setenv("COLDOPEN_LLM_MODEL", str(uuid4()))  # The cache outlasts this test.
        server.answer = lambda _: (500, {})
        assert "Warning: Chapter titles" in run("chapters", timed).stderr
        server.answer = lambda _: saying(json.dumps(dict.fromkeys("123", "A sticky end")))
        assert "A sticky end" in run("chapters", timed).stdout
        assert "A sticky end" in run("analyze", timed, "--json").stdout


def test_the_arc_is_plotted(timed):
    assert "Cognitive tension" in "".join(
        ElementTree.fromstring(run("arc", timed).stdout).itertext()
    )


def test_what_needs_times_or_audio_says_so(sample, script, timed, tmp_path):
    copy = tmp_path / "copy.mp3"
    for message, *arguments in [
        ("need times", "chapters", script),
        ("needs the episode's audio", "chapters", timed, "-o", copy),
        ("ends in .mp3", "chapters", sample, "-o", tmp_path / "copy.m4a"),
        ("needs times", "stories", sample, "--transcript", script, "-o", tmp_path),
        ("only be written as txt", "strip-promos", script, "--format", "srt"),
    ]:
        assert message in run(*arguments, code=1).stderr
    assert not [*tmp_path.iterdir()]


def test_a_report_names_shows_by_their_feed_and_goes_on_after_a_bad_file(script, tmp_path):
    (show := tmp_path / "show").mkdir()
    (show / "feed.xml").write_text(FEED)
    (show / "flood.txt").write_bytes(script.read_bytes())
    (show / "cover.jpg").write_bytes(b"\xff\xd8\x00")
    (show / "empty.txt").touch()
    table, chart = tmp_path / "table.csv", tmp_path / "chart.svg"
    result = run("report", show, "--csv", table, "--chart", chart, code=1)
    assert "| History | 1 |" in result.stdout
    assert "lacks 1 of the 2 files" in result.stderr
    rows = [*csv.reader(table.read_text("utf-8-sig").splitlines())]
    assert rows[1][:3] == ["show", "Small Wonders & Co", "1"]
    assert "History" in [*ElementTree.parse(chart).getroot().itertext()]
