"""Coldopen as real processes, in either mode, and a client for it."""

import json
import os
import secrets
import signal
import subprocess
import sys
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from unittest import mock

import psutil
import requests
from redis import Redis

from coldopen.service.db import keys
from coldopen.service.db.database import Database
from coldopen.service.episode_files import open_files
from coldopen.settings import Settings
from coldopen_worker.jobs.child import NICENESS
from service.servers import PATIENCE, free_port, listening, until

KEY = "the-operators-key"
LAUNCHER = [sys.executable, str(Path(__file__).with_name("launcher.py"))]
QUICK = {
    "MODEL": "tiny.en",
    "CLIP_MODEL": "off",
    "DEVICE": "cpu",
    "LEASE_SECONDS": 4,
    "DRAIN_SECONDS": 100,
    "RETRY_SECONDS": 0.1,
    "MIN_FREE_BYTES": 0,
}


class Client:
    def __init__(self, base, key):
        self.base, self.key = base, key

    def request(self, method, path, headers=None, **options):
        headers = {"Authorization": f"Bearer {self.key}"} | (headers or {})
        return requests.request(
            method, self.base + path, headers=headers, timeout=PATIENCE, **options
        )

    def get(self, path, **options):
        return self.request("GET", path, **options)

    def post(self, path="/v1/episodes", **options):
        return self.request("POST", path, **options)

    def submit(self, files=None, **fields):
        """Returns the episode's path."""
        answer = self.post(files=files, data=fields) if files else self.post(json=fields)
        assert answer.status_code == 202, answer.text
        return f"/v1/episodes/{answer.json()['id']}"

    def wait(self, path, condition):
        def met():
            answer = self.get(path)
            return answer.ok and condition(answer.json()) and answer.json()

        return until(met, path)

    def ended(self, path):
        return self.wait(path, lambda job: job["status"] not in ("queued", "running"))

    def done(self, path):
        job = self.ended(path)
        assert job["status"] == "done", job
        return job


class Deployment:
    """`serve` alone, or with `servers` also a worker. Each then has a data folder of its own."""

    def __init__(self, folder, servers=None, launcher=LAUNCHER, **settings):
        self.folder, self.servers, self.launcher = folder, servers, launcher
        self.port = free_port()
        self.base = f"http://127.0.0.1:{self.port}"
        self.levers = folder / "levers"
        self.levers.mkdir()
        self.processes = {}
        self.apart = {"start_new_session": True}  # Each process leads a group, to be killed whole.
        self.worker = "worker" if servers else "serve"  # The process that holds the engine.
        self.settings = {**QUICK, "API_KEY": KEY, "ALLOW_HOSTS": "127.0.0.1", **settings}
        if servers:
            self.settings |= {
                "REDIS_URL": servers.redis.url,
                "DATABASE_URL": servers.postgresql.new_database(),
                "STORAGE_URL": servers.s3.new_bucket(),
            }
        self.operator = Client(self.base, KEY)
        with mock.patch.dict(os.environ, self.environment("serve"), clear=True):
            self.database, self.files = Database(Settings()), open_files(Settings())

    def environment(self, name, **settings):
        inherited = {k: v for k, v in os.environ.items() if not k.startswith(("COLDOPEN_", "AWS_"))}
        cache = {"CACHE_DIR": Settings().cache_dir}
        own = {**cache, **self.settings, "DATA_DIR": self.folder / name, **settings}
        return {
            **inherited,
            **(self.servers.s3.variables if self.servers else {}),
            **{f"COLDOPEN_{key}": str(value) for key, value in own.items()},
            "LEVERS": str(self.levers),
        }

    def start(self, name, **settings):
        arguments = ["serve", "--port", str(self.port)] if name == "serve" else ["worker"]
        with (self.folder / "log").open("a") as log:
            process = subprocess.Popen(
                [*self.launcher, *arguments],
                env=self.environment(name, **settings),
                stdout=subprocess.DEVNULL,
                stderr=log,
                **self.apart,
            )
        self.processes[name] = process, settings
        if name == "serve":
            until(lambda: listening(self.port) or process.poll() is not None, "the API")
            assert self.operator.get("/healthz").ok, self.log()

    def process(self, name):
        return self.processes[name][0]

    def kill(self, name):
        """As when its machine fails: the engine goes in the same instant."""
        process, _ = self.processes.pop(name)
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()

    def restart(self, name, **settings):
        self.kill(name)
        self.start(name, **settings)

    def engine(self):
        """The engine's process, if there is one."""
        for child in psutil.Process(self.process(self.worker).pid).children():
            with suppress(psutil.Error):
                if child.nice() == min(os.nice(0) + NICENESS, 19):
                    return child
        return None

    def restore(self):
        """Undoes whatever the last test did, restarting no more than it must."""
        for lever in self.levers.iterdir():
            lever.unlink()
        for server in self.servers or ():
            server.start()
        usual = dict.fromkeys(["serve", self.worker])
        for name, (process, settings) in list(self.processes.items()):
            if name not in usual or settings or process.poll() is not None:
                self.kill(name)
        for name in usual:
            if name not in self.processes:
                self.start(name)

    def close(self):
        for name in list(self.processes):
            self.kill(name)
        self.database.engine.dispose()

    def client(self, name=None, scope="write"):
        key = keys.Key(secrets.token_hex(4), name or secrets.token_hex(4), keys.Scope(scope))
        return Client(self.base, keys.create(self.database, key))

    @contextmanager
    def holding(self, stage):
        """Pauses the engine in this stage. Yields a function that waits until it is there."""
        lever, sign = self.levers / f"hold-{stage}", self.levers / "held"
        sign.unlink(missing_ok=True)
        lever.touch()
        try:
            yield lambda: until(sign.exists, f"the engine to reach {stage}")
        finally:
            lever.unlink()

    def offered(self):
        """The ids that wait in Redis."""
        with closing(Redis.from_url(self.servers.redis.url)) as redis:
            return {job_id.decode() for job_id in redis.lrange("rq:queue:coldopen", 0, -1)}

    def heard(self):
        """Where each window that Whisper has heard in this test begins."""
        path = self.levers / "heard"
        return path.read_text().split() if path.exists() else []

    def stored(self, path):
        return self.files.under(path.removeprefix("/v1/")).names()

    def log(self):
        return (self.folder / "log").read_text()

    def logged(self, path):
        """The log's messages about this episode."""
        lines = [line for line in self.log().splitlines() if path.split("/")[3] in line]
        return [json.loads(line)["message"] for line in lines]

    def metrics(self):
        lines = self.operator.get("/metrics").text.splitlines()
        pairs = [line.rsplit(" ", 1) for line in lines if not line.startswith("#")]
        return {name.removeprefix("coldopen_"): float(value) for name, value in pairs}
