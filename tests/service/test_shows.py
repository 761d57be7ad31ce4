"""Shows through the API and the command, with real audio."""

import io
import json
import subprocess

import av
import numpy as np
import pytest
import requests
from lxml import etree
from mutagen.id3 import ID3

import recordings
from service import feeds
from service.checks import one_machine, problem
from service.servers import until


def picture(side):
    buffer = io.BytesIO()
    with av.open(buffer, "w", "image2pipe") as file:
        stream = file.add_stream("png", width=side, height=side, pix_fmt="rgb24")
        frame = av.VideoFrame.from_ndarray(np.full((side, side, 3), 200, np.uint8), "rgb24")
        file.mux(stream.encode(frame) + stream.encode(None))
    return buffer.getvalue()


def follow(client, url, **choices):
    answer = client.post("/v1/shows", json={"feed_url": url, **choices})
    assert answer.status_code == 201, answer.text
    return answer.headers["Location"]


def episodes_of(client):
    """By GUID."""
    listed = client.get("/v1/episodes").json()["episodes"]
    return {episode["guid"]: f"/v1/episodes/{episode['id']}" for episode in listed}


def settled(client, path):
    def idle(show):
        return show["backfill"] != "running" and not (
            show["episodes"]["queued"] or show["episodes"]["running"]
        )

    return client.wait(path, idle)


def test_a_show_from_its_dry_run_to_its_preview_feed(site, client, host, audio):
    feeds.serve(host, "/audio.mp3", audio["file"][1])
    feeds.serve(host, "/art.png", picture(1400))
    title, art = "Tom & <b>Jerry</b>", '<itunes:image href="/art.png"/>'
    # The duration is wrong, and the size shows that the file is the one that is meant.
    items = [feeds.item(n, seconds=1800, size=len(audio["file"][1])) for n in (1, 2)]
    url = feeds.serve(host, "/feed", feeds.document(items, title, art))

    forecast = client.post("/v1/shows", json={"feed_url": url, "dry_run": True}).json()
    assert (forecast["title"], forecast["episodes"], forecast["hours"]) == (title, 2, 1)
    assert forecast["estimated_seconds"] > 0 and client.get("/v1/shows").json()["shows"] == []

    path = follow(client, url, seconds=30, paused=True)
    episodes = episodes_of(client)
    assert list(episodes) == ["guid-2", "guid-1"]
    assert client.get(episodes["guid-2"]).json()["delay"]["code"] == "paused"
    assert [s["title"] for s in client.get("/v1/operations").json()["backfills"]] == [title]
    client.request("PATCH", path, json={"blocked_phrases": ["MOLASSES"], "vocabulary": "Purity"})
    assert client.request("DELETE", episodes["guid-1"]).ok
    assert client.post(f"{path}/resume").json()["seconds"] == 30
    episode = client.done(episodes["guid-2"])
    trailer = episode["trailer"]
    assert (episode["show_title"], trailer["language"]) == (title, "en")
    assert episode["options"]["language"] is None  # The feed's does not bind.
    assert episode["options"]["vocabulary"] == "Purity"
    assert episode["options"]["description"] == "Notes & links\nfor 2"
    assert "molasses" in client.get(f"{episodes['guid-2']}/transcript.txt").text
    assert not any("molasses" in clip["text"].lower() for clip in trailer["clips"])
    mp3 = requests.get(trailer["url"]).content
    with av.open(io.BytesIO(ID3(io.BytesIO(mp3)).getall("APIC")[0].data)) as cover:
        frame = next(cover.decode(video=0)).to_ndarray(format="rgb24")
    assert frame.shape == (600, 600, 3) and frame.mean() == pytest.approx(200, abs=3)
    player = requests.get(trailer["embed_url"]).text
    assert "data:image/jpeg" in player and "<b>" not in player

    again = client.post("/v1/shows", json={"feed_url": url})
    assert (again.status_code, again.json()["added"], again.json()["seconds"]) == (200, 0, 30)
    client.post(f"{path}/poll")
    assert "If-None-Match" in host.calls[-1].headers
    client.post(f"{path}/pause")  # Which holds back no new episode.
    feeds.serve(host, "/feed", feeds.document(map(feeds.item, (1, 2, 3)), title, art))
    client.post(f"{path}/poll")
    episodes = episodes_of(client)
    assert list(episodes) == ["guid-3", "guid-2"]
    assert client.done(episodes["guid-3"])["priority"] == "normal"
    host.routes["/feed"] = lambda handler: handler.reply(200, b"<html>Moved</html>")
    show = client.post(f"{path}/poll").json()
    assert "not an RSS feed" in show["poll_error"] and show["episodes"]["done"] == 2

    preview = requests.get(show["preview_feed"])
    channel = etree.fromstring(preview.content).find("channel")
    assert channel.findtext("title") == f"{title}: trailers"
    assert channel.xpath("item/title/text()") == ["Trailer: Episode 3", "Trailer: Episode 2"]
    enclosure = {"url": trailer["url"], "length": str(len(mp3)), "type": "audio/mpeg"}
    assert channel.findall("item/enclosure")[1].attrib == enclosure
    known = {"If-None-Match": preview.headers["ETag"]}
    assert requests.get(show["preview_feed"], headers=known).status_code == 304
    tags = etree.fromstring(client.get(f"{path}/soundbites.xml").content)
    starts = tags.xpath("//item[guid='guid-2']/podcast:*/@startTime", namespaces=feeds.NAMESPACES)
    assert starts and set(starts) <= {f"{clip['start']:.2f}" for clip in trailer["clips"]}

    public = show["preview_feed"], trailer["url"], trailer["embed_url"]
    for opted_out, status in (True, 404), (False, 200):
        client.request("PATCH", path, json={"opted_out": opted_out})
        assert {requests.get(address).status_code for address in public} == {status}
    problem(site.client().get(path), 404)
    assert client.request("DELETE", path).status_code == 204
    assert episodes_of(client) == {} and not requests.get(trailer["url"]).ok
    until(lambda: not site.stored(episodes["guid-2"]))


@one_machine
def test_a_feeds_transcript_is_used_only_if_it_fits(site, client, host, quick, clip, tmp_path):
    samples = recordings.read(clip)
    cut = 25 * recordings.RATE
    with_ad = np.concatenate([samples[:cut], recordings.tone(6), samples[cut:]])
    feeds.serve(host, "/1.mp3", clip.read_bytes())
    feeds.serve(host, "/2.mp3", recordings.write(tmp_path / "ad.mp3", with_ad).read_bytes())
    feeds.serve(host, "/t.json", quick["transcript"][1].replace("molasses", "Molasses™").encode())
    tag = '<podcast:transcript url="/t.json" type="application/json"/>'
    items = [feeds.item(number, f"/{number}.mp3", tag) for number in (1, 2)]
    follow(client, feeds.serve(host, "/feed", feeds.document(items)), seconds=30)
    for guid, fits in ("guid-1", True), ("guid-2", False):
        path = episodes_of(client)[guid]
        warnings = client.done(path)["trailer"]["warnings"]
        assert ("™" in client.get(f"{path}/transcript.txt").text) == fits
        assert any("does not fit" in warning for warning in warnings) != fits


@one_machine
def test_what_recurs_leaves_even_the_first_trailers(client, host, sample, tmp_path):
    samples, rate = recordings.read(sample), recordings.RATE
    standing = samples[24 * rate : 40 * rate]
    for number, start in enumerate((50, 85, 120)):
        own = samples[start * rate : (start + 32) * rate]
        episode = np.concatenate([standing, recordings.silence(1), own])
        audio = recordings.write(tmp_path / "episode.mp3", episode).read_bytes()
        feeds.serve(host, f"/{number}.mp3", audio)
    items = [feeds.item(number, f"/{number}.mp3") for number in range(3)]
    path = follow(client, feeds.serve(host, "/feed", feeds.document(items)), seconds=30)
    episodes = episodes_of(client)

    def earliest(trailer):
        return trailer["clips"][0]["start"]

    def corrected(episode):
        return episode["trailer"] and earliest(episode["trailer"]) > 12

    client.done(episodes["guid-0"])
    first = client.get(f"{episodes['guid-2']}/trailers").json()["trailers"]
    assert earliest(min(first, key=lambda job: job["id"])["trailer"]) < 12
    for episode in episodes.values():
        client.wait(episode, corrected)
    assert settled(client, path)["episodes"]["done"] == 3


@pytest.fixture
def feed(site, tmp_path):
    def run(*arguments):
        environment = site.environment("serve", DATA_DIR=tmp_path / "data")
        command = [*site.launcher, "feed", *map(str, arguments)]
        return subprocess.run(command, env=environment, text=True, capture_output=True)

    return run


@one_machine
def test_a_later_run_retries_what_failed_for_a_passing_cause(feed, host, audio, tmp_path):
    host.routes["/busy.mp3"] = lambda handler: handler.reply(503)
    host.routes["/gone.mp3"] = lambda handler: handler.reply(404)
    items = feeds.item(1, "/busy.mp3"), feeds.item(2, "/gone.mp3")
    arguments = feeds.serve(host, "/feed", feeds.document(items)), "-o", tmp_path / "out"
    assert json.loads(feed(*arguments).stdout)["episodes"]["failed"] == 2
    for path in "/busy.mp3", "/gone.mp3":
        feeds.serve(host, path, audio["file"][1])
    [file] = json.loads(feed(*arguments).stdout)["files"]
    assert "Episode-1-" in file


@one_machine
def test_the_command_makes_a_feeds_trailers_with_no_server(feed, host, audio, tmp_path):
    feeds.serve(host, "/audio.mp3", audio["file"][1])
    overstated = feeds.item(3, seconds=1800, size="")
    url = feeds.serve(host, "/feed", feeds.document([feeds.item(1), feeds.item(2), overstated]))
    (listed := tmp_path / "shows.opml").write_text(feeds.opml(f"{host.url}/gone", url), "utf-16")
    run = feed(listed, "--dry-run")
    gone, found = map(json.loads, run.stdout.splitlines())
    assert (run.returncode, found["episodes"]) == (1, 3) and "not an RSS" in gone["error"]
    run = feed(url, "--newest", 1, "--seconds", 30, "-o", tmp_path / "out")
    assert run.returncode == 0, run.stderr
    assert json.loads(run.stdout)["episodes"]["cancelled"] == 2
    [file] = (tmp_path / "out").iterdir()
    [made] = json.loads(run.stdout)["trailers"]
    assert made["file"] == str(file) and all(reason in run.stderr for reason in made["review"])
    assert "where the feed states 1800 s" in made["review"][-1]
    assert file.name.startswith("Episode-3-") and len(recordings.read(file)) > 20 * recordings.RATE
