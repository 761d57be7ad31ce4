import os
import re
import shutil
import threading
from contextlib import closing
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest
from playwright.sync_api import expect, sync_playwright

import episodes
from coldopen.formats.transcript_writer import write_transcript
from coldopen.transcript import Transcript
from dashboard.browsing import MARKUP, SAMPLE_SECONDS, visit
from service.deployment import LAUNCHER, Deployment
from service.servers import MissingServer, program, until

PATIENCE_MILLISECONDS = 30_000


def installed(name):
    try:
        return program(name)
    except MissingServer as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture(scope="package")
def browser():
    # The shell, which is also Playwright's own choice, opens a page in half the time.
    path = shutil.which("chromium-headless-shell") or installed("chromium")
    expect.set_options(timeout=PATIENCE_MILLISECONDS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """`coldopen serve`, with what it prints in the file `printed`."""
    folder = tmp_path_factory.mktemp("dashboard")
    launcher = ["sh", "-c", 'exec "$@" >"$0"', str(folder / "printed"), *LAUNCHER]
    with closing(Deployment(folder, launcher=launcher)) as deployment:
        # A first start prepares the models, which takes longer than a page is waited for.
        (deployment.levers / "warm").touch()
        deployment.start("serve")
        until(lambda: deployment.metrics().get('workers{device="cpu"}'), "the engine")
        yield deployment


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture
def page(browser, site):
    """A fresh browser's page. A script's error or a breach of the policy fails the test."""
    faults = []

    def heard(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            faults.append(message.text)

    with browser.new_context(
        base_url=site.base, locale="en-US", reduced_motion="reduce"
    ) as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("console", heard)
        yield page
    assert not faults


@pytest.fixture(scope="package")
def files(sample, tmp_path_factory):
    """The sample, and its script as a transcript at an even pace, with markup in a sentence."""
    script = re.sub(r"(?m)^\w+: ", "", sample.with_name("script.txt").read_text())
    script = script.replace("So take me there.", f"So take {MARKUP} me there.")
    words = episodes.spoken(script, pace=SAMPLE_SECONDS / len(script.split()))
    path = tmp_path_factory.mktemp("files") / "episode.json"
    path.write_text(write_transcript(Transcript(words, "en", SAMPLE_SECONDS), "json"))
    return {"file": sample, "transcript": path}


@pytest.fixture(scope="package")
def finished(site, files):
    """A client and its one episode's path."""
    client = site.client(name="editors")
    sent = {name: (path.name, path.read_bytes()) for name, path in files.items()}
    path = client.submit(sent, title=MARKUP)
    client.done(path)
    return client, path


@pytest.fixture
def edited(finished):
    """The episode with three short clips, of which two follow each other. It reads its API."""
    client, path = finished

    def read(part=""):
        return client.get(path + part).json()

    wanted = [[13, 14], [14, 15], [21, 22]]
    starts = read("/words")["sentences"]
    words = [[starts[first], starts[stop]] for first, stop in wanted]
    if [clip["words"] for clip in read("/edit")["clips"]] != words:
        assert client.request("PUT", f"{path}/edit", json={"clips": wanted}).ok
    return read


@pytest.fixture
def episode(page, finished, edited):
    """Its page is open."""
    visit(page, *finished)
    return edited


@pytest.fixture
def host(tmp_path):
    """Another site on loopback, which serves its `folder`."""

    class Quiet(SimpleHTTPRequestHandler):
        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Quiet, directory=tmp_path)) as server:
        server.folder, server.url = tmp_path, f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.02], daemon=True).start()
        yield server
        server.shutdown()
