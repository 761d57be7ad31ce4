"""`serve`, `worker`, `reconcile` and `keys`."""

import json
import signal
import threading
from collections.abc import Callable
from dataclasses import asdict
from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from coldopen.service.db.database import Database


def _stop_on_signals(stop: Callable[[float], None], drain_seconds: float) -> None:
    """SIGTERM lets the job in hand finish. Ctrl-C, or a second signal, hands it back at once."""
    signalled = False

    def handle(number: int, frame: object) -> None:
        nonlocal signalled
        seconds = 0 if signalled or number == signal.SIGINT else drain_seconds
        signalled = True
        # A handler interrupts the main thread, which may hold the very lock that `stop` needs.
        threading.Thread(target=stop, args=[seconds]).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


@click.command()
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", default=8000, show_default=True, type=click.IntRange(0, 65535))
def serve(host: str, port: int) -> None:
    """Run the API and the dashboard. Without COLDOPEN_REDIS_URL it also makes the trailers."""
    from coldopen.service.logs import start_logging
    from coldopen.settings import read_settings
    from coldopen_app.context import Service
    from coldopen_app.server import Server
    from coldopen_worker.jobs.embedded import working
    from coldopen_worker.jobs.runner import Runner

    settings = read_settings()
    start_logging()
    service = Service(settings)
    server = Server(service, host, port)
    click.echo(server.greeting())
    if service.dispatch:
        _stop_on_signals(server.stop, settings.drain_seconds)
        server.run()
        return

    runner = Runner(settings, service.database)

    def stop(within: float) -> None:
        runner.stop(within)
        server.stop(within)

    _stop_on_signals(stop, settings.drain_seconds)
    with working(runner, service.database) as wake:
        service.on_new_job = wake
        server.run()


@click.command()
@click.option(
    "--check", is_flag=True, help="Only tell, by exit status, if one is alive on this host."
)
def worker(check: bool) -> None:
    """Make trailers for `serve`. Both need COLDOPEN_REDIS_URL."""
    from coldopen.errors import ColdopenError
    from coldopen.service.db.database import Database
    from coldopen.service.dispatch import Dispatch
    from coldopen.service.logs import start_logging
    from coldopen.settings import read_settings
    from coldopen_worker.jobs.rq_worker import work
    from coldopen_worker.jobs.runner import Runner, alive_here

    settings = read_settings()
    if not settings.redis_url:
        raise ColdopenError("A worker needs COLDOPEN_REDIS_URL; without it, `serve` does the work.")
    start_logging()
    database = Database(settings)
    if check:
        if not alive_here(settings, database):
            raise ColdopenError("No worker on this host has reported to the database lately.")
        return
    runner = Runner(settings, database)
    _stop_on_signals(runner.stop, settings.drain_seconds)
    work(runner, database, Dispatch(settings.redis_url.get_secret_value(), database))


def _database() -> "Database":
    from coldopen.service.db.database import Database
    from coldopen.settings import read_settings

    return Database(read_settings())


@click.command()
@click.option("--dry-run", is_flag=True, help="Tell what differs, and change nothing.")
def reconcile(dry_run: bool) -> None:
    """Make the database and the files agree after a restore.

    It drops what only one of them has, and prints JSON.
    """
    from coldopen.service.episode_files import open_files
    from coldopen.service.reconcile import compare, mend
    from coldopen.settings import read_settings

    database, files = _database(), open_files(read_settings())
    found = compare(database, files)
    if not dry_run:
        mend(database, files, found)
    click.echo(json.dumps(asdict(found)))


@click.group()
def keys() -> None:
    """Manage the API's keys."""


@keys.command()
@click.argument("name")
@click.option("--client", default="default", show_default=True, help="Whose episodes it sees.")
@click.option(
    "--scope", default="write", show_default=True, type=click.Choice(["read", "write", "admin"])
)
def create(name: str, client: str, scope: str) -> None:
    """Make a key and print it. Only its hash is kept, so it cannot be shown again."""
    from coldopen.service.db import keys

    click.echo(keys.create(_database(), keys.Key(name, client, keys.Scope(scope))))


@keys.command("list")
def list_keys() -> None:
    """Print each key's name, client and scope."""
    from coldopen.service.db import keys

    for key in keys.every(_database()):
        click.echo(f"{key.name}\t{key.client}\t{key.scope}")


@keys.command()
@click.argument("name")
def revoke(name: str) -> None:
    """End a key, from the next request on."""
    from coldopen.service.db import keys

    keys.revoke(_database(), name)
