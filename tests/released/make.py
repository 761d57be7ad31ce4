"""Fills a folder with what a release stores. Run it with that release's code: see README.md."""

import hashlib
import json
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import requests
import sqlalchemy as sa

import coldopen
import recordings
from coldopen.settings import Settings
from service import deployment, feeds, servers

RATE = recordings.RATE
HOST = "http://podcast.example"
BASE = "http://coldopen.example"


def cut(path, start, end):
    samples = recordings.read(Path(coldopen.__file__).parent / "sample" / "episode.mp3")
    recordings.write(path, samples[int(start * RATE) : int(end * RATE)], options={"b": "16k"})
    return {"file": (path.name, path.read_bytes())}


def use(site, work, host, redis):
    """Returns the key, the ids, and what the release answered."""
    site.start("serve")
    client = site.client("acme")
    edited = client.submit(cut(work / "flood.opus", 25, 45), title="Flood", external_id="ep-1")
    automatic = client.done(edited)["trailer"]
    client.request("PUT", f"{edited}/edit", json={"clips": [[1, 2]]}).raise_for_status()

    cut(work / "show.opus", 45, 54)
    (work / "feed.xml").write_bytes(feeds.document([feeds.item(1, f"{host}/show.opus")]))
    wanted = {"feed_url": f"{host}/feed.xml", "seconds": 45, "blocked_phrases": ["promo code"]}
    show = client.post("/v1/shows", json=wanted).json()["id"]
    listed = client.wait(f"/v1/episodes?show_id={show}", lambda page: page["episodes"])
    of_show = f"/v1/episodes/{listed['episodes'][0]['id']}"
    client.done(of_show)

    site.restart("serve", REDIS_URL=redis.url)  # With no worker, so the next job stays queued.
    queued = client.submit(cut(work / "later.opus", 54, 66), title="Later", seconds=30)

    paths = [edited, f"{edited}/edit", f"{edited}/transcript.json", of_show, f"/v1/shows/{show}"]
    answers = {path: client.get(path).json() for path in [*paths, "/v1/webhook-secret"]}
    analysis = client.get(f"{edited}/analysis").json()
    answers[f"{edited}/analysis"] = {name: analysis[name] for name in ("duration", "sentences")}
    public = {}
    for trailer in (automatic, answers[edited]["trailer"], answers[of_show]["trailer"]):
        for url in (trailer["url"], trailer["captions"]["vtt"]):
            content = requests.get(url, timeout=servers.PATIENCE).content
            public[url.removeprefix(site.base)] = hashlib.sha256(content).hexdigest()
    names = {"edited": edited, "of_show": of_show, "queued": queued, "show": f"/v1/shows/{show}"}
    return {"key": client.key, **names, "automatic": automatic, "public": public, "gets": answers}


def postgresql_dump(site, postgresql):
    """The release makes its schema there, and the rows are copied into it."""
    url = postgresql.new_database()
    copy = type(site.database)(Settings(data_dir=site.folder / "copy", database_url=url))
    schema = sa.MetaData()
    schema.reflect(site.database.engine)
    target = sa.MetaData()
    target.reflect(copy.engine)
    with site.database.begin() as source, copy.begin() as transaction:
        for table in schema.sorted_tables:
            for row in source.execute(table.select()) if table.name != "alembic_version" else ():
                values = {name: value for name, value in row._asdict().items() if value is not None}
                transaction.execute(target.tables[table.name].insert().values(values))
    command = [servers.program("pg_dump"), "--inserts", "--no-owner", "--no-privileges", url]
    dump = subprocess.check_output(command, text=True)
    # Comments, psql's commands and session settings tie a dump to one version of PostgreSQL.
    return re.sub(r"(?m)^(--|\\|SET |SELECT pg_catalog|$).*\n", "", dump)


def main(output):
    with tempfile.TemporaryDirectory() as folder, servers.running_servers() as running:
        work = Path(folder)
        handler = partial(SimpleHTTPRequestHandler, directory=work)
        server = ThreadingHTTPServer(("127.0.0.1", 0), handler)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        host = f"http://127.0.0.1:{server.server_port}"
        with closing(deployment.Deployment(work)) as site:
            texts = {"answers.json": json.dumps(use(site, work, host, running.redis), indent=1)}
            site.kill("serve")
            with closing(sqlite3.connect(work / "serve" / "coldopen.sqlite3")) as database:
                database.executescript("DELETE FROM workers")  # Named after their machine.
                texts["sqlite.sql"] = "\n".join(database.iterdump())
            texts["postgresql.sql"] = postgresql_dump(site, running.postgresql)
        texts["feed.xml"] = (work / "feed.xml").read_text()
        shutil.copytree(work / "serve" / "files", output / "files")
        for name, text in texts.items():
            neutral = text.replace(host, HOST).replace(site.base, BASE)
            (output / name).write_text(neutral.rstrip() + "\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
