"""The commands as a user runs them, on the sample episode with Whisper tiny."""

import json
import os
import shutil
import subprocess
import sys
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from pathlib import Path

import av
import numpy as np
import pytest
from click.testing import CliRunner
from mutagen import id3

import recordings
from coldopen.audio.decode import probe
from coldopen.audio.show_sound import PARTS
from coldopen.service.sounds import SoundLibrary
from coldopen.storage import Files
from coldopen.styles import Style
from coldopen.text.terms import terms
from coldopen_app.cli import main
from coldopen_app.cli.feed_files import store_sounds
from coldopen_models.speech.recognizer import Recognizer


@pytest.fixture(scope="module")
def run(cache):
    def invoke(*arguments, **settings):
        env = {"COLDOPEN_CACHE_DIR": str(cache), "COLDOPEN_MODEL": "tiny.en", **settings}
        return CliRunner().invoke(main, [*map(str, arguments)], env=env, catch_exceptions=False)

    return invoke


def made(result):
    assert result.exit_code == 0, result.stderr
    return json.loads(result.stdout)


def said(result):
    return " ".join(clip["text"] for clip in result["clips"])


def test_a_trailer_says_the_chosen_sentences_whole(run, sample, tmp_path):
    output = tmp_path / "trailer.mp3"
    result = made(run("trailer", sample, "-o", output, "--json"))
    assert result["language"] == "en"
    assert "wave of syrup" in said(result)
    assert result["timings"].keys() == {"transcribe", "analyze", "select", "render"}
    with av.open(output) as file:
        assert file.duration / 1e6 == pytest.approx(result["duration"], abs=0.2)
        assert file.metadata["title"].startswith("Trailer: ")

    heard = terms(run("transcribe", output).stdout)
    matcher = SequenceMatcher(None, terms(said(result)), heard, autojunk=False)
    assert matcher.ratio() > 0.9
    in_place = {at + n for at, _, size in matcher.get_matching_blocks() for n in range(size)}
    edges = accumulate((len(terms(clip["text"])) for clip in result["clips"]), initial=0)
    for first, stop in pairwise(edges):
        assert {first, stop - 1} <= in_place


def test_a_trailers_own_json_renders_again_in_any_order(run, sample, tmp_path):
    listed, output = tmp_path / "clips.json", tmp_path / "out.mp3"
    first = made(run("trailer", sample, "-o", output, "--seconds", 30, "--json"))
    wanted = first["clips"][::-1]
    listed.write_text(json.dumps(first | {"clips": wanted}), "utf-16")  # As PowerShell saves it.
    again = made(run("trailer", sample, "-o", output, "--clips", listed, "--json"))
    for name in ("start", "end", "text"):
        assert [clip[name] for clip in again["clips"]] == [clip[name] for clip in wanted]
    for text, complaint in (("[[0, 1], {}]", "clip 2: A clip needs"), ("0:12", "is not JSON")):
        listed.write_text(text)
        assert complaint in run("trailer", sample, "-o", output, "--clips", listed).stderr


@pytest.mark.parametrize(("style", "seconds"), list(zip(Style, (120, 30, 45, 30), strict=True)))
def test_each_style_has_its_length_and_no_ad(run, sample, tmp_path, style, seconds):
    options = ["--style", style, "--seconds", seconds, "--json"]
    result = made(run("trailer", sample, "-o", tmp_path / "out.mp3", *options))
    assert result["duration"] == pytest.approx(seconds, rel=0.1)
    assert 15 <= result["duration"] <= 120
    assert not {"umbrella", "promo", "subscribe"} & set(terms(said(result)))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have no such names.")
def test_a_file_name_that_is_not_utf_8(run, sample, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    id3.delete(name := shutil.copy(sample, os.fsdecode(b"caf\xe9.mp3")))
    assert run("trailer", name, "--seconds", 15).stdout_bytes.startswith(b"caf\xe9.trailer.mp3")
    (clips := tmp_path / "clips.json").write_text('[{"words": [0, 3]}]')
    assert not made(run("trailer", name, "--clips", clips, "--aspect", "1:1", "--json"))["warnings"]
    assert b"caf\xe9.story-1.mp3" in run("stories", name, "-o", ".").stdout_bytes
    assert run("analyze", name).stdout_bytes.startswith(b"caf\xe9.mp3")
    library = SoundLibrary.of(Files.in_folder(tmp_path / "files"), "c")
    store_sounds(library, dict.fromkeys(PARTS) | {"bed": Path(name).with_suffix(".trailer.mp3")})
    assert [sound.name for sound in library.all()] == ["café.trailer.mp3"]
    titles = {"trailer.mp3": "Trailer: café", "story-1.mp3": "Story 1: café"}
    assert {end: probe(Path(name).with_suffix(f".{end}")).title for end in titles} == titles


def test_another_trailer_of_the_same_audio_loads_no_model(run, sample, tmp_path, monkeypatch):
    made(run("trailer", sample, "-o", tmp_path / "first.mp3", "--json"))
    monkeypatch.delattr(Recognizer, "decoder")
    monkeypatch.delattr("coldopen_models.analyser.Analyser.scorer")
    monkeypatch.chdir(tmp_path)
    renamed = shutil.copy(sample, "第 1 話 -o.MP3")
    assert made(run("trailer", renamed, "--top-k", 3, "--json"))["method"].endswith("top-k")
    assert (tmp_path / "第 1 話 -o.trailer.mp3").stat().st_size > 0


@pytest.mark.parametrize("form", ["json", "vtt", "srt"])
def test_a_supplied_transcript_is_used(run, sample, tmp_path, form):
    transcript = tmp_path / f"words.{form}"
    text = run("transcribe", sample, "--format", form).stdout
    transcript.write_text(text.replace("tank", "vat"), "utf-8")
    options = ["--transcript", transcript, "--json"]
    result = made(run("trailer", sample, "-o", tmp_path / "out.mp3", *options))
    assert "transcribe" not in result["timings"]
    assert "vat" in terms(said(result))
    assert result["duration"] == pytest.approx(60, rel=0.1)


def test_word_times_from_other_audio_are_mended_or_refused(run, sample, tmp_path):
    transcript, other = tmp_path / "words.json", tmp_path / "other.wav"
    transcript.write_text(run("transcribe", sample, "--format", "json").stdout, "utf-8")
    options = ["--transcript", transcript, "--top-k", 1, "--json", "-o", tmp_path / "out.mp3"]
    [clip] = made(run("trailer", sample, *options))["clips"]

    speech = recordings.read(sample)
    recordings.write(other, np.concatenate([speech[-12 * recordings.RATE :], speech]))
    [moved] = made(run("trailer", other, *options))["clips"]
    assert moved["text"] == clip["text"]
    assert moved["start"] == pytest.approx(clip["start"] + 12, abs=0.5)

    recordings.write(other, np.resize(speech[-12 * recordings.RATE :], len(speech)))
    assert "does not fit this audio" in run("trailer", other, *options).stderr


def test_analyze_gives_a_line_a_file_and_goes_on_after_a_bad_one(run, sample, tmp_path):
    files = [sample, tmp_path / "missing.txt", sample.with_name("script.txt")]
    result = run("analyze", *files, "--json")
    audio, missing, text = lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert result.exit_code == 1
    assert [line["file"] for line in lines] == [str(file) for file in files]
    assert "cannot be read" in missing["error"]
    assert audio["sentences"][-1]["end"] > 150
    assert {sentence["start"] for sentence in text["sentences"] + text["clips"]} == {None}
    promos = [s["text"] for s in text["sentences"] if s["scores"]["promo"] >= 0.5]
    assert "promo code" in " ".join(promos)
    assert "molasses" not in " ".join(promos)


def test_a_download_cut_short_gives_its_speech_with_both_warnings(run, sample, tmp_path):
    part = tmp_path / "part.mp3"
    part.write_bytes(sample.read_bytes()[: sample.stat().st_size // 4])
    result = made(run("trailer", part, "-o", tmp_path / "out.mp3", "--json"))
    assert "cut short" in result["warnings"][0]
    assert "shorter than the 60 s asked for" in result["warnings"][1]


BAD_FILES = {
    "No speech found": lambda path: recordings.write(path, recordings.silence(5)),
    "is empty": lambda path: path.touch(),
    "not an audio or video file": lambda path: path.write_text("<html>Not found</html>\n" * 9),
    "There is no file": lambda path: None,
}


@pytest.mark.parametrize("command", ["trailer", "transcribe", "analyze"])
@pytest.mark.parametrize("message", BAD_FILES)
def test_bad_input_gets_one_sentence_and_leaves_no_file(
    run, tmp_path, monkeypatch, command, message
):
    monkeypatch.chdir(tmp_path)
    BAD_FILES[message](tmp_path / "episode.mp3")
    result = run(command, "episode.mp3")
    assert (result.exit_code, result.stdout) == (1, "")
    assert message in result.stderr.splitlines()[-1]
    assert {path.name for path in tmp_path.iterdir()} <= {"episode.mp3"}


def test_mistakes_in_the_request_are_explained(run, sample, tmp_path):
    episode = shutil.copy(sample, tmp_path)
    assert "is an input" in run("trailer", episode, "-o", episode).stderr
    assert "cannot be written" in run("trailer", episode, "-o", tmp_path / "no/out.mp3").stderr
    assert "COLDOPEN_THREADS is not" in run("transcribe", episode, COLDOPEN_THREADS="x").stderr
    assert "but not .mov" in run("trailer", episode, "-o", tmp_path / "clip.MOV").stderr
    assert "not an address" in run("trailer", "https://example.invalid/a.mp3").stderr
    assert "--soundbite: it needs the style" in run("analyze", episode, "--soundbite", 2).stderr
    (subtitles := tmp_path / "a.srt").write_text("1\n00:00:01,000 --> 00:00:02,000\nHello.\n")
    assert "after --transcript" in run("trailer", subtitles).stderr
    untimed = ["--transcript", sample.with_name("script.txt"), "-o", tmp_path / "out.mp3"]
    assert "needs times" in run("trailer", episode, *untimed).stderr


def test_help_cuts_no_commands_summary_short(run):
    assert "..." not in run("--help").stdout.partition("Commands:")[2]


def test_help_imports_no_heavy_library():
    code = "import sys, coldopen_app.cli; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"numpy", "pydantic", "av", "sqlalchemy", "rich"} & set(loaded)


def test_one_edit_list_gives_a_video_with_music_and_an_editors_files(run, sample, tmp_path):
    sting = recordings.write(tmp_path / "sting.wav", recordings.tone(0.5))
    (clips := tmp_path / "clips.json").write_text('[{"start": 40, "end": 41}]')
    output, parts = tmp_path / "clip.mp4", tmp_path / "parts"
    options = ["--aspect", "1:1", "--intro", sting, "--handoff", parts, "--clips", clips, "--json"]
    result = made(run("trailer", sample, "-o", output, *options))
    with av.open(output) as file:
        assert file.streams.video[0].height == 1080
        assert file.duration / 1e6 == pytest.approx(result["duration"], abs=0.1)
    start = float((parts / "audacity-labels.txt").read_text("utf-8").split("\t")[0])
    assert start == result["clips"][0]["start"]
    assert run("trailer", sample, "-o", tmp_path / "a.mp3", "--aspect", "1:1").exit_code == 2
    assert "is an input" in run("trailer", sample, "-o", sting, "--intro", sting).stderr


def test_short_soundbites_differ_and_keep_their_length_with_a_sting(run, sample, tmp_path):
    sting = recordings.write(tmp_path / "sting.wav", recordings.tone(3))
    options = ["--style", "soundbite", "--seconds", 20, "--intro", sting, "-o", tmp_path / "a.wav"]
    best, other = (
        made(run("trailer", sample, *options, "--json", "--soundbite", n)) for n in (1, 2)
    )
    assert [best["duration"], other["duration"]] == pytest.approx([20, 20], rel=0.1)
    # By times, since only a chosen clip's words are heard again.
    [first], [second], offered = best["clips"], other["clips"], best["runners_up"][0]
    for edge in "start", "end":
        assert first[edge] != second[edge] == pytest.approx(offered[edge], abs=0.5)
    assert run("trailer", sample, "--soundbite", 2).exit_code == 2
