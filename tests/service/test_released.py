"""What release 0.1.0 stored opens whole, and can be worked on. See tests/released/README.md."""

import hashlib
import json
import shutil
import sqlite3
from contextlib import closing, contextmanager
from pathlib import Path

import psycopg
import requests

from service import feeds
from service.deployment import Client, Deployment
from service.servers import PATIENCE

RELEASE = Path(__file__).parents[1] / "released" / "0.1.0"
SAVED = json.loads((RELEASE / "answers.json").read_text())
EDITED, SHOW = SAVED["edited"], SAVED["show"]
# Worked out on each request, or moved on by the running service.
NOT_STORED = {"limits", "runners_up", "polled_at"}


def restored(name, host):
    return (RELEASE / name).read_text().replace("http://podcast.example", host.url)


@contextmanager
def upgraded(folder, host, **settings):
    """Today's service on the release's files, and a client with the release's key."""
    shutil.copytree(RELEASE / "files", folder / "serve" / "files")
    feeds.serve(host, "/feed.xml", restored("feed.xml", host).encode())
    with closing(Deployment(folder, **settings)) as site:
        site.start("serve")
        yield Client(site.base, SAVED["key"])


def assert_holds(today, released, where):
    """Today's answer may have more fields."""
    if isinstance(released, dict):
        for name in released.keys() - NOT_STORED:
            assert_holds(today[name], released[name], f"{where}.{name}")
    elif isinstance(released, list):
        for number, pair in enumerate(zip(today, released, strict=True)):
            assert_holds(*pair, f"{where}[{number}]")
    else:
        assert today == released, where


def download(url):
    answer = requests.get(url, timeout=PATIENCE)
    assert answer.status_code == 200, url
    return answer.content


def assert_public_addresses_hold(client):
    for path, digest in SAVED["public"].items():
        assert hashlib.sha256(download(client.base + path)).hexdigest() == digest, path


def assert_whole(client, host):
    """Returns the release's answers, with this test's addresses in them."""
    saved = json.loads(
        restored("answers.json", host).replace("http://coldopen.example", client.base)
    )
    for path, released in saved["gets"].items():
        answer = client.get(path)
        assert answer.status_code == 200, answer.text
        assert_holds(answer.json(), released, path)
    assert_public_addresses_hold(client)
    trailer = saved["gets"][EDITED]["trailer"]
    assert client.get(f"{EDITED}/trailer.mp3").content == download(trailer["url"])
    assert download(trailer["embed_url"])
    show = saved["gets"][SHOW]
    assert saved["gets"][SAVED["of_show"]]["trailer"]["url"] in str(download(show["preview_feed"]))
    assert len(client.get("/v1/episodes").json()["episodes"]) == 3
    assert client.get("/metrics").status_code == 403  # The key keeps its scope.
    return saved


def test_a_released_data_folder_opens_whole_and_can_be_worked_on(tmp_path, host):
    (tmp_path / "serve").mkdir()
    with closing(sqlite3.connect(tmp_path / "serve" / "coldopen.sqlite3")) as database:
        database.executescript(restored("sqlite.sql", host))
        database.executescript("UPDATE jobs SET due_at = 0")  # Whatever this clock says.
    with upgraded(tmp_path, host) as client:
        saved = assert_whole(client, host)

        undone = client.post(f"{EDITED}/edit/undo").json()
        assert not undone["edited"]
        assert_holds(undone["trailer"], saved["automatic"], "the automatic trailer")

        wanted = {"clips": [[2, 3]], "analysis": undone["analysis"]}
        edit = client.request("PUT", f"{EDITED}/edit", json=wanted).json()
        sentence = saved["gets"][f"{EDITED}/analysis"]["sentences"][2]
        assert [clip["text"] for clip in edit["clips"]] == [sentence["text"]]
        assert download(edit["trailer"]["url"])

        queued = client.done(SAVED["queued"])
        assert (queued["title"], queued["options"]["seconds"]) == ("Later", 30)
        assert download(queued["trailer"]["url"])

        added = client.post(f"{EDITED}/trailers", json={"seconds": 30})
        assert download(client.done(added.headers["Location"])["trailer"]["url"])
        assert client.get(EDITED).json()["trailer"]["url"] == edit["trailer"]["url"]

        before = client.get(SHOW).json()["polled_at"]
        assert client.post(f"{SHOW}/poll").ok
        assert not client.wait(SHOW, lambda show: show["polled_at"] != before)["poll_error"]
        assert len(client.get("/v1/episodes").json()["episodes"]) == 3  # Its item is recognised.
        assert_public_addresses_hold(client)


def test_a_released_postgresql_database_migrates_and_reads(tmp_path, host, servers):
    servers.postgresql.start()
    url = servers.postgresql.new_database()
    with psycopg.connect(url) as connection:
        connection.execute(restored("postgresql.sql", host))
    with upgraded(tmp_path, host, DATABASE_URL=url) as client:
        assert_whole(client, host)
        assert client.get(SAVED["queued"]).json()["title"] == "Later"
