"""Downloads: what becomes the episode, what waits for a host, and what a full disk does."""

import errno
import shutil
import subprocess
from contextlib import closing

import pytest
import requests

import recordings
from coldopen.service.episode_files import EpisodeFiles
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_worker.jobs import feed_extras, offered
from service import feeds
from service.checks import one_machine, problem
from service.deployment import Deployment
from service.hosts import dripping
from service.servers import until

PAGE = b"<html><body>We will be right back.</body></html>"


def only_episode(client, host, item):
    feed = feeds.serve(host, "/feed", feeds.document([item]))
    show = client.post("/v1/shows", json={"feed_url": feed, "seconds": 30}).json()
    [episode] = client.get("/v1/episodes", params={"show_id": show["id"]}).json()["episodes"]
    return f"/v1/episodes/{episode['id']}"


@one_machine
def test_a_download_becomes_the_episode_only_if_it_is_the_whole_audio(site, client, host, audio):
    mp3 = audio["file"][1]
    answers = iter([PAGE, b"", PAGE, PAGE, mp3[: len(mp3) // 4]])  # Its header still says 45 s.
    host.routes["/a.mp3"] = lambda handler: handler.reply(200, next(answers))
    path = only_episode(client, host, feeds.item(1, "/a.mp3"))
    failed = client.ended(path)
    assert (failed["error"]["code"], failed["source_kept"]) == ("download_failed", False)
    assert "11 s of audio, where the feed states 45 s" in failed["error"]["detail"]
    assert not site.stored(path)

    # The feed moves it, and overstates it: the owner says so.
    feeds.serve(host, "/b.mp3", mp3)
    assert only_episode(client, host, feeds.item(1, "/b.mp3", seconds=1800)) == path
    client.post(f"{path}/retry", json={"any_length": True})
    assert client.done(path)["duration"] == pytest.approx(45, abs=0.2)
    assert "45 s of audio, where the feed states 1800 s" in client.get(path).text
    assert len([name for name in site.stored(path) if name.startswith("source/")]) == 1


@one_machine
def test_a_retry_downloads_again_when_the_file_was_at_fault(client, host, quick, tmp_path):
    silence = recordings.write(tmp_path / "quiet.mp3", recordings.silence(3)).read_bytes()
    path = client.submit(url=feeds.serve(host, "/a.mp3", silence), seconds=30)
    assert client.ended(path)["error"]["code"] == "no_speech"
    feeds.serve(host, "/a.mp3", quick["file"][1])
    client.post(f"{path}/retry")
    assert client.done(path)["duration"] == pytest.approx(45, abs=0.2)


def test_slow_hosts_hold_no_engine_and_no_other_download(site, client, host, quick):
    host.routes["/slow"] = dripping()
    feeds.serve(host, "/audio.mp3", quick["file"][1])
    art = '<itunes:image href="/slow"/>'
    items = [feeds.item(n, "/slow" if n % 2 else "/audio.mp3", art) for n in range(9)]
    feed = feeds.serve(host, "/feed", feeds.document(items))
    show = client.post("/v1/shows", json={"feed_url": feed}).headers["Location"]
    until(lambda: [call.path for call in host.calls].count("/slow") == 2)

    with site.holding("render") as reached:
        upload = (other := site.client()).submit(quick)
        reached()
        own = client.submit({"transcript": quick["transcript"]}, url=f"{host.url}/audio.mp3")
        client.wait(own, lambda episode: episode["source_kept"])  # While the engine is busy.
    other.done(upload)
    assert client.done(own)["attempts"] == 1
    assert client.get(show).json()["episodes"]["running"] == 2
    client.request("DELETE", show)


def test_an_engine_gives_up_soon_on_artwork_that_it_must_fetch(host, tmp_path, monkeypatch):
    monkeypatch.setattr(offered, "ENGINE_SECONDS", 0.1)
    host.routes["/slow"] = dripping()
    files = EpisodeFiles.of(Files.in_folder(tmp_path), "remade")
    _, [warning] = feed_extras.artwork(
        f"{host.url}/slow", files, Settings(allow_hosts=host.address)
    )
    assert "more than 0.1 seconds" in warning


@pytest.fixture
def small_disk(tmp_path):
    (folder := tmp_path / "serve").mkdir()
    command = ["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", folder]
    if subprocess.run(command, capture_output=True).returncode:
        pytest.skip("A disk to fill needs the right to mount one.")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def test_a_back_fill_leaves_room_and_a_full_disk_can_be_emptied(small_disk, tmp_path, host, quick):
    least = 40 * 10**6
    with closing(Deployment(tmp_path, MIN_FREE_BYTES=least)) as site:
        site.start("serve")
        client = site.operator
        edited, deleted = client.submit(quick), client.submit(quick)
        url = client.done(edited)["trailer"]["url"]
        client.done(deleted)

        feeds.serve(host, "/audio.mp3", bytes(30 * 10**6))
        waiting = only_episode(client, host, feeds.item(1))
        parked = client.wait(waiting, lambda job: job["delay"] and job["attempts"] > 2)
        assert "disk is full" in parked["delay"]["detail"]
        assert shutil.disk_usage(small_disk).free > least
        assert [call.path for call in host.calls].count("/audio.mp3") == 1
        client.post(f"{waiting}/cancel")
        problem(client.post(data=(bytes(10**6) for _ in range(15))), 503)  # Of no declared size.

        with site.database.begin() as transaction:  # So that its log must grow for any write.
            transaction.exec_driver_sql("PRAGMA wal_checkpoint(TRUNCATE)")
        with pytest.raises(OSError) as full:
            (small_disk / "other programs").write_bytes(bytes(80 * 1024**2))
        assert full.value.errno == errno.ENOSPC
        problem(client.request("PUT", f"{edited}/edit", json={"clips": [[0, 2]]}), 503)
        assert client.request("DELETE", deleted).status_code == 204
        assert site.stored(deleted) == [] and requests.get(url).ok
