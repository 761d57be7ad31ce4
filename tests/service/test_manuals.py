"""The commands in the docs and in the container files, run as they are written."""

import os
import re
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
import requests
import yaml

from coldopen.storage import Files
from service import feeds
from service.checks import one_machine
from service.deployment import Client, Deployment
from service.servers import PATIENCE, listening, program, until

ROOT = Path(__file__).parents[2]
PATH = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"


def blocks(page, language):
    return re.findall(rf"```{language}\n(.*?)```", (ROOT / "docs" / page).read_text(), re.S)


def run(command, environment, **options):
    return subprocess.check_output(command, env=environment, text=True, timeout=PATIENCE, **options)


@one_machine
def test_the_examples_of_the_api(client, host, clip, tmp_path):
    if not shutil.which("curl"):
        pytest.skip("curl is not installed.")
    shutil.copy(clip, tmp_path / "episode.mp3")
    feed = feeds.serve(host, "/feed", feeds.document([feeds.item(1)]))
    environment = {"API": client.base, "KEY": client.key, "FEED": feed, "PATH": PATH}
    shell, python = ("".join(blocks("api.md", language)) for language in ("sh", "python"))
    run(["sh", "-ec", shell], environment, cwd=tmp_path)
    trailer, edited = ((tmp_path / name).read_bytes() for name in ("trailer.mp3", "edited.mp3"))
    assert trailer.startswith(b"ID3") and edited.startswith(b"ID3") and trailer != edited
    mp3, captions, swapped = run(["python", "-c", python], environment, cwd=tmp_path).split()
    assert requests.get(mp3).ok and requests.get(captions).text.startswith("WEBVTT")
    assert swapped != mp3 and requests.get(swapped).ok
    run(["sh", "-ec", *blocks("shows.md", "sh")], environment)
    [show] = client.get("/v1/shows").json()["shows"]
    assert (show["seconds"], show["blocked_phrases"]) == (45, ["promo code"])


def test_backup_and_restore(site, client, quick, tmp_path):
    scripts = blocks("operations.md", "sh")
    back_up, restore = scripts[2:] if site.servers else scripts[:2]
    backup = tmp_path / "backup"
    backup.mkdir()
    tools = f"{Path(program('pg_dump')).parent}{os.pathsep}" if site.servers else ""
    extra = {"BACKUP": str(backup), "PATH": tools + PATH}

    finished, deleted = client.submit(quick), client.submit(quick)
    client.done(finished)
    client.done(deleted)
    mp3 = client.get(f"{finished}/trailer.mp3").content
    with site.holding("render") as reached:
        running, waiting = client.submit(quick), client.submit(quick)
        reached()
        database, _, files = back_up.partition("\ncp ")
        run(["sh", "-ec", database], site.environment("serve") | extra)
        late = client.submit(quick)
        assert client.request("DELETE", deleted).ok
        if site.servers:
            site.files.copy_to(Files.in_folder(backup / "bucket"))
        else:
            run(["sh", "-ec", f"cp {files}"], site.environment("serve") | extra)
        assert client.request("DELETE", late).ok
    client.done(waiting)
    site.kill(site.worker)  # The copy uses the same Redis.

    with closing(Deployment(tmp_path, site.servers)) as copy:
        copy.database.engine.dispose()
        shutil.rmtree(tmp_path / "serve")
        if site.servers:
            site.kill("serve")
            Files.in_folder(backup / "bucket").copy_to(copy.files)
        run(["sh", "-ec", restore], copy.environment("serve") | extra)
        copy.restore()
        restored = Client(copy.base, client.key)
        assert restored.get(f"{finished}/trailer.mp3").content == mp3
        assert restored.get(deleted).status_code == 404 and copy.stored(late) == []
        restored.done(running)
        restored.done(waiting)


def test_the_compose_files_commands_and_health_checks(servers, quick, tmp_path):
    services = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
    api, worker = services["api"], services["worker"]
    assert 'ENTRYPOINT ["coldopen"]' in (ROOT / "Dockerfile").read_text()
    with closing(Deployment(tmp_path, servers, API_KEY="")) as site:
        # As there, one data folder is shared in place of a bucket. Only addresses are changed.
        assert set(api["environment"]) == {
            "COLDOPEN_REDIS_URL",
            "COLDOPEN_DATABASE_URL",
            "PGPASSWORD",
        }
        assert "$" not in api["environment"]["COLDOPEN_DATABASE_URL"]
        shared = {"STORAGE_URL": "", "DATA_DIR": tmp_path / "data"}
        shared["REDIS_URL"] = servers.redis.url.replace("/0", "/1")
        environment = site.environment("serve", **shared) | {"PATH": PATH}

        def local(words):
            return [
                w.replace("8000", str(site.port)).replace("0.0.0.0", "127.0.0.1") for w in words
            ]

        def healthy(service):
            check = local(service["healthcheck"]["test"][1:])
            return subprocess.run(check, env=environment, capture_output=True).returncode == 0

        assert not healthy(api) and not healthy(worker)
        for name, service in ("serve", api), ("worker", worker):
            command = ["coldopen", *local(service["command"])]
            process = subprocess.Popen(command, env=environment, start_new_session=True)
            site.processes[name] = process, {}
        until(lambda: listening(site.port) and healthy(api))
        client = Client(site.base, (tmp_path / "data" / "api-key").read_text().strip())
        assert requests.get(client.done(client.submit(quick))["trailer"]["url"]).ok
        until(lambda: healthy(worker))
