import os
import subprocess
import sys
from pathlib import Path

from service import feeds
from service.checks import many_machines

CONFIG = """
[parameters]
"path.token" = "{token}"

[[operations]]
include-tag = ["Editing", "Exports", "Deliverables"]
parameters = {{ "path.id" = "{episode}" }}

# No schema can say which language codes exist, which bytes are a transcript, what an address
# serves, or how many sentences an episode has.
[[operations]]
include-operation-id = [
    "submit_episode", "add_trailer", "follow_show", "import_shows", "change_show", "put_edit",
    "put_sound", "add_sound", "retry_episode", "try_edit", "fill_edit", "correct_episode",
]
checks.positive_data_acceptance.expected-statuses = ["2xx", "404", "409", "412", "422"]

# Nor which `ETag` an edit has.
[[operations]]
include-operation-id = ["undo_edit", "drop_edit"]
checks.positive_data_acceptance.expected-statuses = ["2xx", "404", "409", "412"]
"""


@many_machines
def test_the_api_keeps_to_its_document(site, host, quick, tmp_path):
    client = site.client(scope="admin")
    owner = site.client()  # Whose trailer the run cannot delete.
    token = Path(owner.done(owner.submit(quick))["trailer"]["url"]).stem
    episode = client.done(client.submit(quick))["id"]
    feeds.serve(host, "/", feeds.document([feeds.item(1)]))
    site.kill("worker")  # Nothing that the run submits is to be fetched or decoded.
    (site.levers / "only-host").write_text(host.url)  # In case the hooks miss an address.
    (tmp_path / "schemathesis.toml").write_text(CONFIG.format(token=token, episode=episode))
    command = [sys.executable, "-m", "schemathesis.cli", "run", f"{site.base}/openapi.json"]
    options = ["--checks", "all", "--max-examples", "4", "--generation-deterministic"]
    options += ["--suppress-health-check", "all", "--request-timeout", "120", "--no-shrink"]
    options += ["--max-response-time", "120"]
    hooks = Path(__file__).with_name("schemathesis_hooks.py")
    try:
        run = subprocess.run(
            [*command, *options, "--header", f"Authorization: Bearer {client.key}"],
            env=os.environ | {"SCHEMATHESIS_HOOKS": str(hooks), "OWN_HOST": host.url},
            cwd=tmp_path,
            capture_output=True,
            text=True,
        )
    finally:
        for show in client.get("/v1/shows").json()["shows"]:
            client.request("DELETE", f"/v1/shows/{show['id']}")
        while listed := client.get("/v1/episodes?limit=200").json()["episodes"]:
            for episode in listed:
                client.request("DELETE", f"/v1/episodes/{episode['id']}")
    strayed = site.levers / "strayed"
    assert not strayed.exists(), strayed.read_text()
    assert run.returncode == 0, run.stdout + run.stderr
