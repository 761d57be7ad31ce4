import re
import subprocess
from contextlib import closing

import requests
import sqlalchemy as sa

from coldopen.service.db.tables import keys
from service.checks import many_machines, one_machine, problem, status_of, unfinished_upload
from service.deployment import Client, Deployment


@one_machine
def test_every_route_needs_a_key_before_its_body_is_read(site):
    stranger = Client(site.base, "wrong-é")
    document = requests.get(f"{site.base}/openapi.json").json()
    for path, operations in document["paths"].items():
        if path not in ("/healthz", "/readyz") and "{token}" not in path:
            for method in operations:
                problem(stranger.request(method, path), 401)
                problem(requests.request(method, site.base + path), 401)
    for path in "/v1/episodes", "/v1/episodes/0/trailers":
        with unfinished_upload(site, "wrong", 10**9, path) as connection:
            assert status_of(connection) == 401


@one_machine
def test_keys_have_scopes_see_one_client_and_can_be_revoked(site, quick):
    def command(*arguments):
        environment = site.environment("serve")
        return subprocess.check_output(
            [*site.launcher, "keys", *arguments], env=environment, text=True
        )

    secret = command("create", "acme-uploads", "--client", "acme").strip()
    writer, reader = Client(site.base, secret), site.client("acme", "read")
    path = writer.submit(quick)
    reader.done(path)
    for method, target in [
        ("POST", "/v1/episodes"),
        ("DELETE", path),
        ("GET", "/v1/webhook-secret"),
    ]:
        problem(reader.request(method, target), 403)
    problem(writer.get("/metrics"), 403)
    outsider = site.client(scope="admin")
    assert outsider.get("/v1/episodes").json()["episodes"] == []
    for part in "", "/trailer.mp3", "/transcript.vtt", "/trailers", "/analysis", "/audio.wav":
        problem(outsider.get(path + part), 404)
    for part in "/cancel", "/retry", "/trailers", "/remake", "/edit/undo":
        problem(outsider.post(path + part, json={}), 404)
    problem(outsider.request("DELETE", path), 404)

    with site.database.begin() as transaction:
        assert secret not in str(transaction.execute(sa.select(keys)).all())
    assert "acme-uploads\tacme\twrite" in command("list")
    command("revoke", "acme-uploads")
    problem(writer.get(path), 401)
    assert reader.get(path).ok and secret not in site.log()


@many_machines
def test_a_full_queue_or_disk_is_refused_before_the_body(site, client, quick):
    site.restart("serve", MAX_WAITING=1, MIN_FREE_BYTES=0)
    key = {"Idempotency-Key": "waiting"}
    with site.holding("render") as reached:
        client.submit(quick)
        reached()
        waiting = client.post(files=quick, headers=key)
        problem(client.post(files=quick), 429, "queue_full")
        with unfinished_upload(site, client.key, 1000) as connection:
            assert status_of(connection) == 429
        assert client.post(files=quick, headers=key).json() == waiting.json()
        urgent = client.post(files=quick, params={"priority": "high"})
    client.done(urgent.headers["Location"])
    client.done(waiting.headers["Location"])

    site.restart("serve", MIN_FREE_BYTES=10**18)
    problem(client.post(files=quick), 503, "unavailable")
    with unfinished_upload(site, client.key, 1000) as connection:
        assert status_of(connection) == 503
    problem(client.get("/readyz"), 503)


def test_serve_makes_a_key_and_its_docs_need_no_other_site(tmp_path):
    with closing(Deployment(tmp_path, API_KEY="")) as site:
        site.start("serve")
        file = tmp_path / "serve" / "api-key"
        client = Client(site.base, file.read_text().strip())
        assert file.stat().st_mode & 0o077 == 0
        problem(Client(site.base, "").get("/v1/episodes"), 401)
        site.restart("serve")
        assert client.get("/v1/episodes").ok and client.get("/readyz").ok
        page = requests.get(f"{site.base}/docs")
        assets = re.findall(r'(?:src|href)="([^"]+)"', page.text)
        assert assets and all(asset.startswith("/") and client.get(asset).ok for asset in assets)
