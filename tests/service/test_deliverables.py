"""Videos, the show's sound and an editor's files, through the API and `feed`."""

import io
import json
import subprocess
import zipfile

import av
import numpy as np
import pytest
import requests

import recordings
from coldopen.service import reconcile
from service import feeds
from service.checks import one_machine, problem
from service.servers import until


@pytest.fixture(scope="module")
def sting(tmp_path_factory):
    samples = np.concatenate([recordings.silence(1), recordings.tone(2, 700)])
    return recordings.write(tmp_path_factory.mktemp("sting") / "sting.wav", samples)


def add_sound(client, path):
    answer = client.post("/v1/sounds", files={"file": (path.name, path.read_bytes())})
    assert answer.status_code == 201, answer.text
    return answer.json()


def opens_with_sting(data):
    opening = recordings.read(io.BytesIO(data))[: recordings.RATE]
    return np.abs(np.fft.rfft(opening)).argmax() == 700


def shorten(client, path, word=3):
    """To three words, whose video takes a moment."""
    words = client.get(f"{path}/words").json()
    clip = {"start": words["start"][word], "end": words["end"][word + 2]}
    answer = client.request("PUT", f"{path}/edit", json={"clips": [clip]})
    assert answer.ok, answer.text
    return answer.json()


def test_an_edit_with_its_sound_becomes_a_video_on_a_worker(site, client, host, quick, sting):
    sound = add_sound(client, sting)
    assert (sound["name"], sound["seconds"]) == ("sting.wav", pytest.approx(2, abs=0.01))
    path = client.submit(quick, seconds=30, intro=sound["id"], webhook_url=f"{host.url}/hook")
    automatic = client.done(path)["trailer"]
    assert automatic["duration"] == pytest.approx(30, rel=0.1)
    assert opens_with_sting(requests.get(automatic["url"]).content)
    edit = shorten(client, path)
    assert requests.get(edit["trailer"]["captions"]["json"]).json()["segments"][0]["startTime"] > 2

    with site.holding("render") as reached:  # The one worker is busy, so the video waits.
        added = client.post(f"{path}/trailers", json={"seconds": 20}).headers["Location"]
        reached()
        asked = client.post(f"{path}/videos", json={"aspect": "1:1"})
        video = asked.headers["Location"]
        problem(client.get(f"{video}.mp4"), 409)
        again = client.post(f"{path}/videos", json={"aspect": "1:1"}).json()
        assert (again["id"], again["status"]) == (asked.json()["id"], "queued")
    assert client.done(added)["trailer"]["sounds"] == {"intro": sound["id"]}
    made = client.done(video)
    data = client.get(made["file"]["url"]).content
    assert made["current"] and len(data) == made["file"]["bytes"] and opens_with_sting(data)
    with av.open(io.BytesIO(data)) as file:
        assert (file.streams.video[0].width, file.streams.video[0].height) == (1080, 1080)
        assert file.duration / 1e6 == pytest.approx(edit["trailer"]["duration"], abs=0.1)
    assert client.get(f"{video}.mp4", headers={"Range": "bytes=4-11"}).content == data[4:12]
    problem(site.client().get(f"{video}.mp4"), 404)
    assert len(client.get(f"{path}/trailers").json()["trailers"]) == 2
    assert path.split("/")[-1] not in reconcile.compare(site.database, site.files).deleted
    until(lambda: "video.done" in {json.loads(call.body)["type"] for call in host.calls})

    for suffix in ("wav", "m4a"):
        data = client.get(f"{path}/trailer.{suffix}").content
        seconds = len(recordings.read(io.BytesIO(data))) / recordings.RATE
        assert seconds == pytest.approx(edit["trailer"]["duration"], abs=0.05)
        assert opens_with_sting(data)
    with zipfile.ZipFile(io.BytesIO(client.get(f"{path}/handoff.zip?handles=0").content)) as parts:
        cut = [*map(float, parts.read("audacity-labels.txt").split(b"\t")[:2])]
    assert cut == [edit["clips"][0]["start"], edit["clips"][0]["end"]]

    moved = client.request("PUT", f"{path}/edit/sound", json={"outro": sound["id"]}).json()
    assert moved["clips"] == edit["clips"] and moved["trailer"]["sounds"] == {"outro": sound["id"]}
    assert not opens_with_sting(requests.get(moved["trailer"]["url"]).content)
    assert client.request("DELETE", f"/v1/sounds/{sound['id']}").status_code == 204
    problem(client.get(f"{path}/trailer.wav"), 409)
    assert "outro was left out" in shorten(client, path, 6)["trailer"]["warnings"][-1]
    assert not client.get(video).json()["current"]
    newer = client.post(f"{path}/videos", json={"aspect": "1:1"}).json()
    assert [each["id"] for each in client.get(f"{path}/videos").json()["videos"]] == [newer["id"]]
    assert client.request("DELETE", f"{path}/videos/{newer['id']}").status_code == 204
    plain = client.post(f"{path}/videos").json()
    assert plain["aspect"] == "9:16"
    assert client.request("DELETE", f"{path}/videos/{plain['id']}").status_code == 204
    until(lambda: not any(made["id"] in name for name in site.stored(path)))


@one_machine
def test_sounds_are_a_clients_own_and_checked_at_once(site, client, quick, sting, tmp_path):
    sound, other = add_sound(client, sting), site.client()
    assert client.post("/v1/sounds?name=Again", data=sting.read_bytes()).json()["id"] == sound["id"]
    assert [each["name"] for each in client.get("/v1/sounds").json()["sounds"]] == ["Again"]
    assert other.get("/v1/sounds").json() == {"sounds": []}
    problem(other.post(files=quick, data={"bed": sound["id"]}), 422)
    problem(other.request("DELETE", f"/v1/sounds/{sound['id']}"), 404)
    problem(client.post("/v1/sounds", data=b"not audio"), 422)
    long = add_sound(client, recordings.write(tmp_path / "long.wav", recordings.tone(9)))
    refused = client.post(files=quick, data={"seconds": 15, "outro": long["id"]})
    assert refused.status_code == 422 and "too little" in refused.text


@one_machine
def test_a_shows_settings_reach_its_whole_catalogue(site, host, audio, sting, tmp_path):
    feeds.serve(host, "/audio.mp3", audio["file"][1])
    url, client = feeds.serve(host, "/feed", feeds.document([feeds.item(1)])), site.client("feed")
    options = [
        "--seconds",
        "18",
        "--intro",
        sting,
        "--aspect",
        "1:1",
        "--format",
        "wav",
        "--handoff",
    ]
    run = subprocess.run(
        [*site.launcher, "feed", url, "--client", "feed", "-o", tmp_path, *options],
        env=site.environment("serve"),
        capture_output=True,
        text=True,
    )
    assert run.returncode == 0, run.stderr
    show = json.loads(run.stdout)
    [saved] = show["trailers"]
    for name in (saved["file"], *saved["videos"]):
        assert opens_with_sting((tmp_path / name).read_bytes())
    assert saved["videos"][0].endswith(".1x1.mp4") and zipfile.is_zipfile(saved["handoff"])

    path = f"/v1/shows/{show['id']}"
    sound = client.get(path).json()["intro"]
    problem(client.request("DELETE", f"/v1/sounds/{sound}"), 409)
    problem(client.request("PATCH", path, json={"bed": "0" * 24}), 422)
    assert client.post(f"{path}/videos").json() == {"queued": 0}
    episode = f"/v1/episodes/{client.get('/v1/episodes').json()['episodes'][0]['id']}"
    shorten(client, episode)
    [follows] = client.get(f"{episode}/videos").json()["videos"]
    assert follows["current"]
    assert client.request("PATCH", path, json={"videos": ["1:1", "16:9"]}).ok
    assert client.post(f"{path}/videos").json() == {"queued": 1}
    added = client.post(f"{episode}/trailers", json={"seconds": 20}).json()
    assert added["options"]["intro"] == sound
    assert client.request("DELETE", path).ok
