"""Redis, PostgreSQL and an S3 server on loopback, which tests can stop and start."""

import os
import re
import secrets
import select
import shutil
import signal
import socket
import socketserver
import subprocess
import sys
import tempfile
import threading
import time
from collections import namedtuple
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

import boto3
import psycopg

PATIENCE = 120
BULK_DELETE = re.compile(rb"POST \S+\?delete")  # Which some stores lack, and so does the relay.
INSTALLED = Path(__file__).parents[2] / ".venv-servers" / "bin"  # By scripts/test-servers.


class MissingServer(Exception):
    pass


def until(condition, what="a condition"):
    deadline = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Gave up waiting for {what}."
        time.sleep(0.1)
    return result


def free_port():
    """A port below the range that outgoing connections take, so that it stays free."""
    while True:
        port = 12000 + secrets.randbelow(20000)
        with suppress(OSError), socket.create_server(("127.0.0.1", port)):
            return port


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def program(name):
    debian = sorted(Path("/usr/lib/postgresql").glob("*/bin"), reverse=True)
    path = os.pathsep.join(map(str, [*debian, os.environ.get("PATH", ""), INSTALLED]))
    if not (found := shutil.which(name, path=path)):
        raise MissingServer(f"{name} is not installed; scripts/test-servers installs it.")
    return found


class Server:
    process = None
    stop_signal = signal.SIGKILL

    def launch(self, command, ready, **options):
        if self.process is None:
            quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
            self.process = subprocess.Popen(list(map(str, command)), **quiet, **options)
            until(lambda: self.process.poll() is not None or ready(), command[0])
            assert self.process.poll() is None, f"{command[0]} did not start."

    def stop(self):
        if self.process:
            self.process.send_signal(self.stop_signal)
            self.process.wait()
            self.process = None


class Redis(Server):
    """Without persistence, so that every restart empties it."""

    def __init__(self, folder):
        self.folder, self.port, self.program = folder, free_port(), program("redis-server")
        self.url = f"redis://:sesame@127.0.0.1:{self.port}/0"

    def start(self):
        options = ["--port", self.port, "--bind", "127.0.0.1", "--requirepass", "sesame"]
        command = [self.program, *options, "--save", "", "--dir", self.folder]
        self.launch(command, lambda: listening(self.port))


class PostgreSQL(Server):
    stop_signal = signal.SIGINT  # Breaks off its connections at once.

    def __init__(self, folder):
        self.port, self.program = free_port(), program("postgres")
        self.data = folder / "postgresql"
        self.data.mkdir()
        self.account = {"cwd": "/"}
        if os.geteuid() == 0:  # It refuses to run as root.
            folder.chmod(0o755)
            shutil.chown(self.data, "nobody")
            self.account["user"] = "nobody"
        options = ["-U", "coldopen", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        command = [program("initdb"), "-D", self.data, *options]
        subprocess.run(command, check=True, capture_output=True, **self.account)

    def url(self, name):
        return f"postgresql://coldopen@127.0.0.1:{self.port}/{name}"

    def _answers(self):
        with suppress(psycopg.OperationalError), psycopg.connect(self.url("postgres")):
            return True
        return False

    def start(self):
        options = ["-p", self.port, "-h", "127.0.0.1", "-k", "", "-F"]
        self.launch([self.program, "-D", self.data, *options], self._answers, **self.account)

    def new_database(self):
        name = f"test_{secrets.token_hex(4)}"
        with psycopg.connect(self.url("postgres"), autocommit=True) as connection:
            connection.execute(f"CREATE DATABASE {name}")
        return self.url(name)

    def emptied_database(self):
        """The same one every time, since each new one is hundreds of files."""
        with psycopg.connect(self.url("postgres")) as connection:
            connection.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return self.url("postgres")


class _Relay(socketserver.ThreadingTCPServer):
    allow_reuse_address = daemon_threads = True
    closed = False

    def __init__(self, port, target):
        super().__init__(("127.0.0.1", port), None)
        self.target = target

    def finish_request(self, near, address):
        with suppress(OSError), socket.create_connection(("127.0.0.1", self.target)) as far:
            while True:
                for source in select.select([near, far], [], [])[0]:
                    if self.closed or not (data := source.recv(1 << 20)):
                        return None
                    if BULK_DELETE.match(data):
                        return near.sendall(b"HTTP/1.1 501 Not Implemented\r\n\r\n")
                    (far if source is near else near).sendall(data)


class S3(Server):
    """moto, or SeaweedFS if $SEAWEEDFS names its `weed`. What stops and starts is a relay."""

    relay = None

    def __init__(self, folder):
        self.folder, self.port, self.inner_port = folder, free_port(), free_port()
        self.variables = {
            "AWS_ENDPOINT_URL": f"http://127.0.0.1:{self.port}",
            "AWS_ACCESS_KEY_ID": "test",
            "AWS_SECRET_ACCESS_KEY": "test",
            "AWS_REGION": "us-east-1",
        }

    def start(self):
        command = [sys.executable, "-m", "moto.server", "-H", "127.0.0.1", "-p", self.inner_port]
        if weed := os.environ.get("SEAWEEDFS"):
            ports = [f"-{part}.port={free_port()}" for part in ("master", "volume", "filer")]
            s3 = ["-s3", f"-s3.port={self.inner_port}", "-s3.port.iceberg=0"]
            room = [f"-dir={self.folder}", "-volume.max=200", "-master.volumeSizeLimitMB=64"]
            command = [weed, "server", "-ip=127.0.0.1", *ports, *s3, *room]
        self.launch(command, lambda: listening(self.inner_port), env=os.environ | self.variables)
        if self.relay is None:
            self.relay = _Relay(self.port, self.inner_port)
            threading.Thread(target=self.relay.serve_forever, daemon=True).start()

    def cut_off(self):
        if self.relay:
            self.relay.closed = True
            self.relay.shutdown()
            self.relay.server_close()
            self.relay = None

    def stop(self):
        self.cut_off()
        super().stop()

    def new_bucket(self):
        name = f"test-{secrets.token_hex(4)}"
        address = f"http://127.0.0.1:{self.inner_port}"
        session = boto3.Session("test", "test", region_name="us-east-1")
        session.client("s3", endpoint_url=address).create_bucket(Bucket=name)
        return f"s3://{name}/coldopen"


Servers = namedtuple("Servers", "redis postgresql s3")


@contextmanager
def running_servers():
    # PostgreSQL's user could not enter pytest's own folder.
    with tempfile.TemporaryDirectory() as folder, ExitStack() as running:
        servers = Servers(*(kind(Path(folder)) for kind in (Redis, PostgreSQL, S3)))
        for server in servers:
            running.callback(server.stop)
            server.start()
        yield servers
