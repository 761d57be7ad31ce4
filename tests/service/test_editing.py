"""One episode through the API: its analysis, its sound, its edits and what can be downloaded."""

import io
import json
from xml.etree import ElementTree

import numpy as np
import pytest
import requests
from mutagen.id3 import ID3

import recordings
from coldopen.audio import wav
from service.checks import one_machine, problem
from service.servers import until


def ranges(edit):
    return [clip["sentences"] for clip in edit["clips"]]


def seconds_of(mp3):
    return len(recordings.read(io.BytesIO(mp3))) / recordings.RATE


def test_an_edit_needs_no_worker_survives_a_remake_and_can_be_undone(site, client, host, quick):
    path = client.submit(quick, seconds=30, title="<i>Flood</i>", webhook_url=f"{host.url}/hook")
    automatic = client.done(path)["trailer"]
    analysis = client.get(f"{path}/analysis").json()
    sentences, before = analysis["sentences"], client.get(f"{path}/edit").json()
    assert before["trailer"] == automatic and not before["edited"] and not before["can_undo"]
    problem(client.post(f"{path}/edit/undo"), 409)

    def put(clips, **more):
        return client.request("PUT", f"{path}/edit", json={"clips": clips, **more})

    with site.holding("render") as reached:
        assert client.post(f"{path}/remake").json()["remaking"]
        reached()
        edit = put([[5, 6], [1, 3]], analysis=analysis["id"]).json()
    assert ranges(edit) == [[5, 6], [1, 3]] and edit["edited"] and not edit["needs_review"]
    trailer = edit["trailer"]
    mp3 = requests.get(trailer["url"]).content
    planned = sum(clip["end"] - clip["start"] + 0.45 for clip in edit["clips"])
    assert seconds_of(mp3) == pytest.approx(planned, abs=1) and len(mp3) == trailer["bytes"]
    assert str(ID3(io.BytesIO(mp3))["TIT2"]) == "Trailer: <i>Flood</i>"
    words = [part["body"] for part in requests.get(trailer["captions"]["json"]).json()["segments"]]
    assert " ".join(words) == " ".join(sentences[row]["text"] for row in (5, 1, 2))

    assert client.wait(path, lambda episode: not episode["remaking"])["trailer"] == trailer
    assert client.get(f"{path}/trailer.mp3").content == mp3
    [listed] = client.get("/v1/episodes").json()["episodes"]
    assert listed["edited"] and listed["trailer"]["url"] == trailer["url"]
    assert requests.get(automatic["url"]).content != mp3  # An address never changes its sound.
    player = requests.get(automatic["embed_url"]).text
    assert trailer["url"].split("/")[-1] in player and "&lt;i&gt;Flood" in player

    assert "stop" in problem(put([[0, len(sentences) + 1]]), 422)
    problem(put([]), 422)
    problem(put([[0, 1]], analysis="another"), 409, "stale_analysis")
    remade = client.request("DELETE", f"{path}/edit").json()
    assert ranges(remade) == ranges(before) and remade["trailer"]["url"] != automatic["url"]
    assert client.post(f"{path}/edit/undo").json()["trailer"] == trailer
    first = client.post(f"{path}/edit/undo").json()
    assert not first["edited"] and not first["can_undo"]
    until(lambda: [json.loads(c.body)["type"] for c in host.calls].count("episode.edited") == 4)

    client.request("DELETE", path)
    problem(requests.get(trailer["url"]), 404)
    problem(requests.get(trailer["embed_url"]), 404)


def test_the_episode_plays_from_any_byte(client, quick, clip):
    path = client.submit(quick)
    duration = client.done(path)["duration"]
    whole = client.get(f"{path}/audio.wav").content
    heard, expected = (recordings.read(file, wav.RATE) for file in (io.BytesIO(whole), clip))
    assert duration == pytest.approx(45, abs=0.1)
    assert np.abs(heard[: 44 * wav.RATE] - expected[: 44 * wav.RATE]).max() < 0.001
    assert client.request("HEAD", f"{path}/audio.wav").headers["Content-Length"] == str(len(whole))
    for first, last in (
        (0, 1),
        (40, 50),
        (1_500_001, 1_600_000),
        (len(whole) - 999, len(whole) - 500),
    ):
        part = client.get(f"{path}/audio.wav", headers={"Range": f"bytes={first}-{last}"})
        assert (part.status_code, part.content) == (206, whole[first : last + 1])
    problem(client.get(f"{path}/audio.wav", headers={"Range": f"bytes={len(whole)}-"}), 416)
    levels = client.get(f"{path}/waveform?points=45").json()["levels"]
    rms = np.sqrt((expected[: 45 * wav.RATE].reshape(45, -1) ** 2).mean(axis=1))
    assert levels == pytest.approx(rms / rms.max(), abs=0.1)


@one_machine
def test_the_sample_and_all_that_can_be_downloaded_of_it(site, client):
    with site.holding("render"):
        path = client.post("/v1/episodes/sample").headers["Location"]
        problem(client.get(f"{path}/analysis"), 409, "not_ready")
    trailer = client.done(path)["trailer"]
    answer = client.get(f"{path}/analysis")
    analysis = answer.json()
    assert answer.headers["Content-Encoding"] == "gzip" and analysis["complete"]
    assert client.get(f"{path}/analysis", headers={"Accept-Encoding": ""}).json() == analysis
    known = {"If-None-Match": answer.headers["ETag"]}
    assert client.get(f"{path}/analysis", headers=known).status_code == 304
    assert [clip["text"] for clip in analysis["clips"]] == [c["text"] for c in trailer["clips"]]

    assert "promo code" in client.get(f"{path}/transcript.txt").text
    clean = client.get(f"{path}/transcript.txt?promos=false").text
    assert "promo code" not in clean and "molasses" in clean
    chapters = client.get(f"{path}/chapters.json").json()["chapters"]
    assert [chapter["title"] for chapter in chapters] == [c["title"] for c in analysis["chapters"]]
    copy = client.get(f"{path}/chapters.mp3").content
    assert len(ID3(io.BytesIO(copy)).getall("CHAP")) == len(chapters)
    assert seconds_of(copy) == pytest.approx(analysis["duration"], abs=0.1)
    story = analysis["stories"][0]
    told = seconds_of(client.get(f"{path}/stories/1.mp3").content)
    assert told == pytest.approx(story["end"] - story["start"], abs=1.5)
    problem(client.get(f"{path}/stories/0.mp3"), 404)
    assert ElementTree.fromstring(client.get(f"{path}/arc.svg").content).tag.endswith("svg")
    for soundbite in client.get(f"{path}/soundbites").json()["soundbites"]:
        assert soundbite["start"] in [clip["start"] for clip in trailer["clips"]]
    assert not list((site.folder / "serve" / "workspace").iterdir())

    everything = {"clips": [[0, len(analysis["sentences"])]]}
    assert "132 s" in problem(client.request("PUT", f"{path}/edit", json=everything), 422)
    for needed in True, False:
        client.request("PATCH", path, json={"needs_review": needed})
        assert len(client.get("/v1/episodes?needs_review=true").json()["episodes"]) == needed


@one_machine
def test_operations_tell_of_failures_which_are_retried_by_cause(site, client, host):
    def tally(steps):
        return sum(step["failed"] for step in steps["service"]["series"])

    before = site.operator.get("/v1/operations?hours=1").json()
    host.routes["/a.mp3"] = lambda handler: handler.reply(404)
    refused = client.submit(url=f"{host.url}/a.mp3", title="Café 100%")
    junk = client.submit({"file": ("a.mp3", b"junk")})
    client.ended(refused), client.ended(junk)
    own = client.get("/v1/operations").json()
    assert own["episodes"]["failed"] == 2 and own["service"] is None
    assert {"cause": "download_refused", "count": 1} in own["failures"]
    after = site.operator.get("/v1/operations?hours=1").json()
    assert tally(after) - tally(before) == 2 and len(after["service"]["series"]) == 60
    site.operator.wait(  # A new worker names its device only in its next report.
        "/v1/operations", lambda now: "cpu" in [w["device"] for w in now["service"]["workers"]]
    )

    for query in {"cause": "download_refused"}, {"q": "0% CAFE", "status": "failed"}:
        [found] = client.get("/v1/episodes", params=query).json()["episodes"]
        assert refused.endswith(found["id"]) and found["error"]["code"] == "download_refused"
    retried = client.post("/v1/episodes/retry", json={"cause": "download_refused"})
    assert retried.json() == {"retried": 1}
    assert [client.ended(path)["attempts"] for path in (refused, junk)] == [2, 1]
