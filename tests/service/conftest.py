import os
from contextlib import ExitStack

import pytest

import recordings
from coldopen.formats.transcript_writer import write_transcript
from coldopen.progress import silent
from coldopen.service.db.database import Database
from coldopen.settings import Settings
from coldopen.storage import Files
from service.deployment import Deployment
from service.hosts import loopback_host
from service.servers import MissingServer, running_servers
from service.simulated_shows import Catalogue


@pytest.fixture(scope="session")
def servers():
    try:
        with running_servers() as running:
            yield running
    except MissingServer as missing:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(str(missing))


@pytest.fixture(params=["sqlite", "postgresql"])
def configured(request, tmp_path):
    url = None
    if request.param == "postgresql":
        url = request.getfixturevalue("servers").postgresql.emptied_database()
    return Settings(data_dir=tmp_path, database_url=url)


@pytest.fixture
def database(configured):
    database = Database(configured)
    yield database
    database.engine.dispose()


@pytest.fixture(scope="package")
def deployments():
    """One of each mode is kept running, because starting takes longer than most tests."""
    running = {}
    yield running
    for deployment in running.values():
        deployment.close()


@pytest.fixture(params=["embedded", "rq"])
def deployment(request, deployments, tmp_path_factory):
    if (mode := request.param) not in deployments:
        servers = request.getfixturevalue("servers") if mode == "rq" else None
        deployments[mode] = Deployment(tmp_path_factory.mktemp(mode), servers)
    return deployments[mode]


@pytest.fixture
def site(deployment):
    """Coldopen, running. Tests share it, and each has a client of its own."""
    deployment.restore()
    earlier = len(deployment.log())
    yield deployment
    print(deployment.log()[earlier:])
    for server in deployment.servers or ():
        server.start()


@pytest.fixture
def client(site):
    return site.client()


@pytest.fixture(scope="session")
def clip(sample, tmp_path_factory):
    """Forty-five seconds of the sample: two windows for Whisper."""
    samples = recordings.read(sample)[25 * recordings.RATE : 70 * recordings.RATE]
    return recordings.write(tmp_path_factory.mktemp("clip") / "clip.mp3", samples)


@pytest.fixture(scope="session")
def audio(clip):
    return {"file": ("clip.mp3", clip.read_bytes())}


@pytest.fixture(scope="session")
def quick(clip, audio, tmp_path_factory):
    """The clip with its transcript, for the many tests that are not about transcribing."""
    from coldopen_models.speech.recognizer import Recognizer
    from coldopen_worker.pipeline.transcription import transcribe

    files = Files.in_folder(tmp_path_factory.mktemp("words"))
    transcript = transcribe(clip, Recognizer(Settings(model="tiny.en")), files, silent)
    return audio | {"transcript": ("clip.json", write_transcript(transcript, "json"))}


@pytest.fixture
def new_host():
    with ExitStack() as running:
        yield lambda tls=None: running.enter_context(loopback_host(tls))


@pytest.fixture
def host(new_host):
    return new_host()


@pytest.fixture
def catalogue(database, configured, host):
    return Catalogue(database, configured, host)
