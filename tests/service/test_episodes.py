import io
import json
from datetime import datetime

import pytest
import requests

import recordings
from coldopen.errors import BadInputError
from service.checks import one_machine, problem, status_of, unfinished_upload
from service.servers import until


def test_an_upload_becomes_a_trailer_and_more_need_no_transcribing(site, client, audio):
    before = site.metrics()
    with site.holding("transcribe") as reached:
        path = client.submit(audio, seconds=30, title="<b>Flood</b> ☕", external_id="ep/1")
        reached()
        running = client.wait(path, lambda episode: episode["progress"] > 0)
        assert (running["status"], running["stage"]) == ("running", "transcribe")
        problem(client.get(f"{path}/trailer.mp3"), 409, "not_ready")
    episode = client.done(path)
    trailer = episode["trailer"]
    assert (episode["title"], episode["external_id"]) == ("<b>Flood</b> ☕", "ep/1")
    assert "molasses" in " ".join(clip["text"] for clip in trailer["clips"]).lower()
    mp3 = client.get(f"{path}/trailer.mp3").content
    seconds = len(recordings.read(io.BytesIO(mp3))) / recordings.RATE
    assert seconds == pytest.approx(trailer["duration"], abs=0.2)
    assert client.get(f"{path}/transcript.vtt").text.startswith("WEBVTT")
    assert " --> " in client.get(f"{path}/transcript.srt").text
    assert client.get(f"{path}/transcript.json").json()["segments"][-1]["endTime"] > 40
    heard = site.heard()
    assert heard

    wanted = {"seconds": 40, "style": "soundbite"}
    added = client.post(f"{path}/trailers", json=wanted)
    assert client.post(f"{path}/trailers", json=wanted).json()["id"] == added.json()["id"]
    second = client.done(added.headers["Location"])["trailer"]
    assert second["url"] != trailer["url"] and len(second["clips"]) == 1
    assert requests.get(trailer["url"]).content == mp3
    assert len(client.get(f"{path}/trailers").json()["trailers"]) == 2

    # The same audio, as curl sends a raw body. It outlives the episode that it borrowed from.
    form = {"Content-Type": "application/x-www-form-urlencoded"}
    again = client.post(data=audio["file"][1], params={"seconds": 31}, headers=form)
    assert client.done(again.headers["Location"])["options"]["seconds"] == 31
    assert site.heard() == heard
    client.request("DELETE", path)
    assert client.get(again.headers["Location"] + "/transcript.txt").ok

    after = site.metrics()
    grew = {name: value - before.get(name, 0) for name, value in after.items()}
    assert grew['jobs_total{status="done"}'] == 3
    assert grew["audio_hours_total"] == pytest.approx(90 / 3600, rel=0.05)
    assert grew['stage_seconds_sum{stage="transcribe"}'] > 0
    until(lambda: site.metrics()['workers{device="cpu"}'] == 1)
    assert {"Episode accepted", "Job started", "Job done"} <= set(site.logged(path))


def test_the_public_address_serves_players_and_caches(client, quick):
    path = client.submit(quick)
    trailer = client.done(path)["trailer"]
    url = trailer["url"]
    whole = requests.get(url)
    mp3, tag = whole.content, whole.headers["ETag"]
    assert whole.headers["Content-Type"] == "audio/mpeg"
    assert whole.headers["Access-Control-Allow-Origin"] == "*"
    assert "immutable" in whole.headers["Cache-Control"]
    assert requests.options(url).headers["Access-Control-Allow-Headers"] == "*"
    for head in requests.head(url), client.request("HEAD", f"{path}/trailer.mp3"):
        assert (head.headers["Content-Length"], head.content) == (str(len(mp3)), b"")
    ranges = {"0-1": mp3[:2], "100-": mp3[100:], "-50": mp3[-50:], "9-99999999": mp3[9:]}
    for wanted, expected in ranges.items():
        part = requests.get(url, headers={"Range": f"bytes={wanted}", "If-Range": tag})
        assert (part.status_code, part.content) == (206, expected)
    assert part.headers["Content-Range"] == f"bytes 9-{len(mp3) - 1}/{len(mp3)}"
    assert requests.get(url, headers={"Range": "bytes=0-1", "If-Range": '"old"'}).content == mp3
    problem(requests.get(url, headers={"Range": f"bytes={len(mp3)}-"}), 416)
    assert requests.get(url, headers={"If-None-Match": tag}).status_code == 304
    problem(requests.get(url.replace("/t/", "/t/0")), 404)
    assert requests.get(trailer["captions"]["vtt"]).text.startswith("WEBVTT")
    assert requests.get(trailer["captions"]["srt"]).text.startswith("1\n")
    words = requests.get(trailer["captions"]["json"]).json()["segments"]
    assert 0 < words[-1]["endTime"] <= trailer["duration"]


@one_machine
def test_what_is_plainly_bad_is_refused_and_nothing_is_kept(site, client, audio):
    stored = site.files.under("episodes").names()
    file = audio["file"]
    for request, word in [
        ({"data": b""}, "empty"),
        ({"files": {"file": ("a.mp3", b"")}}, "empty"),
        ({"files": {"title": (None, "no audio")}}, "file"),
        ({"files": [("file", file), ("file", file)]}, "one episode"),
        ({"files": audio, "data": {"seconds": 5}}, "seconds"),
        ({"files": audio, "data": {"seconds": "nan"}}, "seconds"),
        ({"files": audio, "data": {"secnods": 45}}, "secnods"),
        ({"files": audio, "data": {"language": "not a language"}}, "language"),
        ({"files": audio, "data": {"title": "a\0b"}}, "title"),
        ({"files": audio, "params": {"style": "opera"}}, "style"),
        ({"files": audio | {"transcript": ("t.json", '{"segments": 1}')}}, "transcript"),
        ({"files": audio | {"transcript": ("t.txt", "Words without times.")}}, "times"),
        ({"json": {"url": "ftp://127.0.0.1/a.mp3"}}, "url"),
        ({"json": ["url"]}, "object"),
        ({"data": json.dumps({"url": site.base})}, "Content-Type"),
    ]:
        assert word in problem(client.post(**request), 422), request.keys()
    form = {"Content-Type": "multipart/form-data; boundary=b"}
    cut = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a"\r\n\r\nID3'
    problem(client.post(data=cut, headers=form), 400)
    problem(client.post(data=b"nonsense", headers=form), 400)
    problem(client.post(files={"audio": ("a.mp3", bytes(100_000))}), 413)
    assert "50 MB" in problem(client.post(files={"transcript": bytes(50_000_001)}), 413)
    endless = (b" " * 10_000 for _ in range(10))
    problem(client.post(data=endless, headers={"Content-Type": "application/json"}), 413)
    with unfinished_upload(site, client.key, 4 * 1000**3 + 1) as connection:
        assert status_of(connection) == 413
    problem(client.get("/v1/episodes/%00"), 404)
    problem(client.get("/nowhere"), 404)
    wrong_method = client.request("PUT", "/v1/episodes")
    assert problem(wrong_method, 405) and wrong_method.headers["Allow"] == "GET, POST"
    assert client.request("PUT", "/v1/shows/import").headers["Allow"] == "POST"
    assert client.get("/v1/episodes").json()["episodes"] == []
    assert set(site.files.under("episodes").names()) <= set(stored)


def test_a_bad_file_fails_once_with_its_reason(site, client, tmp_path):
    causes = "worker_lost", *(kind.code for kind in BadInputError.__subclasses__())
    assert {f'failures_total{{cause="{cause}"}}' for cause in causes} <= site.metrics().keys()
    silence = recordings.write(tmp_path / "quiet.mp3", recordings.silence(3)).read_bytes()
    for content, code in [(silence, "no_speech"), (b"Just some text.", "bad_input")]:
        path = client.submit({"file": ("../../a.mp3", content)})
        episode = client.ended(path)
        assert (episode["status"], episode["attempts"]) == ("failed", 1)
        assert episode["error"]["code"] == code
        assert str(site.folder) not in episode["error"]["detail"]
        assert site.metrics()[f'failures_total{{cause="{code}"}}'] >= 1
    assert client.post(f"{path}/retry").status_code == 202
    assert client.ended(path)["attempts"] == 2


def test_idempotency_keys_and_own_ids(site, client, quick):
    key = {"Idempotency-Key": "once"}
    with unfinished_upload(site, client.key, 10, headers="Idempotency-Key: once\r\n") as connection:
        assert status_of(connection) == 100
        problem(client.post(files=quick, headers=key), 409, "in_flight")
    request = {"files": quick, "data": {"external_id": "42"}}
    first = until(lambda: client.post(**request, headers=key))  # Until the server sees the hang-up.
    client.done(first.headers["Location"])
    repeat = client.post(**request, headers=key)
    assert (repeat.status_code, repeat.json()) == (202, first.json())
    problem(client.post(files=quick, headers=key), 422, "idempotency_mismatch")
    problem(client.post(**request), 409, "conflict")
    found = client.get("/v1/episodes", params={"external_id": "42"}).json()["episodes"]
    assert [episode["id"] for episode in found] == [first.json()["id"]]
    other = site.client()
    theirs = other.post(**request, headers=key)
    assert other.done(theirs.headers["Location"])["id"] != first.json()["id"]


def test_new_episodes_pass_the_backlog_and_lists_have_pages(site, client, quick):
    junk = [{"file": ("a.mp3", b"junk %d" % number)} for number in range(4)]
    with site.holding("render") as reached:
        in_hand = client.submit(quick)
        reached()
        priorities = ["backlog", "backlog", "normal", "high"]
        paths = [client.submit(f, priority=p) for f, p in zip(junk, priorities, strict=True)]
        metrics = site.metrics()
        assert metrics['jobs_waiting{priority="backlog"}'] == 2
        assert metrics['oldest_waiting_seconds{priority="backlog"}'] > 0
        if site.servers:
            ids = {client.get(f"{path}/trailers").json()["trailers"][0]["id"] for path in paths}
            until(lambda: ids <= site.offered())
    ends = [datetime.fromisoformat(client.ended(path)["finished_at"]) for path in paths]
    assert sorted(ends) == [ends[3], ends[2], ends[0], ends[1]]

    listed, cursor = [], None
    for size in 2, 2, 1:
        page = client.get("/v1/episodes", params={"limit": 2, "cursor": cursor}).json()
        assert len(page["episodes"]) == size
        listed += [f"/v1/episodes/{episode['id']}" for episode in page["episodes"]]
        cursor = page["next_cursor"]
    assert (listed, cursor) == ([*reversed(paths), in_hand], None)
    (done,) = client.get("/v1/episodes?status=done").json()["episodes"]
    assert requests.head(done["trailer"]["url"]).ok


def test_cancel_retry_and_delete_stop_running_work(site, client, quick):
    with site.holding("render") as reached:
        path = client.submit(quick)
        reached()
        engine = site.engine()
        assert client.post(f"{path}/cancel").json()["status"] == "cancelled"
        until(lambda: not engine.is_running())
    assert client.post(f"{path}/retry").status_code == 202
    url = client.done(path)["trailer"]["url"]
    problem(client.post(f"{path}/cancel"), 409)
    problem(client.post(f"{path}/retry"), 409)
    assert requests.get(url).ok and site.stored(path)

    with site.holding("render") as reached:
        client.post(f"{path}/trailers", json={"seconds": 30})
        reached()
        engine = site.engine()
        assert client.request("DELETE", path).status_code == 204
        problem(client.get(path), 404)
        problem(requests.get(url), 404)
        until(lambda: not engine.is_running())
    assert site.stored(path) == []
    until(lambda: not list(site.folder.glob("*/scratch/*/*")))


def test_an_address_is_downloaded_once(client, host, audio):
    answers = iter([(503, b""), (200, audio["file"][1]), (200, b"Other ads this time.")])
    host.routes["/go"] = lambda handler: handler.reply(302, Location="/a.mp3")
    host.routes["/a.mp3"] = lambda handler: handler.reply(*next(answers))
    host.routes["/gone"] = lambda handler: handler.reply(404)
    path = client.submit(url=f"{host.url}/go")
    assert client.done(path)["attempts"] == 2
    client.done(client.post(f"{path}/trailers", json={"seconds": 30}).headers["Location"])
    assert [call.path for call in host.calls].count("/a.mp3") == 2

    gone = client.ended(client.submit(url=f"{host.url}/gone"))
    assert (gone["attempts"], gone["error"]["code"]) == (1, "download_refused")
    # The same server under a name that is not on the allowed list.
    private = f"http://localhost:{host.server_port}/"
    assert "ALLOW_HOSTS" in problem(client.post(json={"url": private}), 422)
    problem(client.post(json={"url": host.url, "webhook_url": private}), 422)


def test_retention_removes_the_audio_and_keeps_the_rest(site, client, quick):
    path = client.submit(quick)
    url = client.done(path)["trailer"]["url"]
    assert any(name.startswith("source/") for name in site.stored(path))
    site.restart("serve", KEEP_SOURCE_DAYS=0)
    until(lambda: not any(name.startswith("source/") for name in site.stored(path)))
    assert requests.get(url).ok and client.get(f"{path}/transcript.vtt").ok
    problem(client.post(f"{path}/trailers", json={"seconds": 30}), 409, "source_gone")
