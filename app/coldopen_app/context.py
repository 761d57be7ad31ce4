"""What the routes work with: the settings, the record, the files and the queue."""

import os
import secrets
import shutil
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path

from coldopen.service import maintenance, webhooks
from coldopen.service.db import keys
from coldopen.service.db.keys import OPERATOR, Key
from coldopen.service.episode_files import leave_mark
from coldopen.service.feeds.polling import Poller
from coldopen.service.periodic import Periodic
from coldopen.settings import Settings
from coldopen_app.heavy import PARSING, HeavyWork
from coldopen_app.parsers import Parsers
from coldopen_app.playback import Playback
from coldopen_app.sessions import Sessions
from coldopen_app.stores import Stores

MARK_SECONDS = 60
RETIRE_SECONDS = 10
ABANDONED_SECONDS = 3600


def _sweep(workspace: Path) -> None:
    """Removes the folders of edits and exports whose server was killed."""
    for folder in workspace.iterdir():
        with suppress(FileNotFoundError):
            if folder.stat().st_mtime < time.time() - ABANDONED_SECONDS:
                shutil.rmtree(folder)


def _kept_key(path: Path) -> str:
    if not path.exists() or not path.read_text().strip():
        with tempfile.NamedTemporaryFile("w", dir=path.parent, delete=False) as file:  # Mode 0600.
            file.write(keys.new_secret() + "\n")
            file.flush()
            os.fsync(file.fileno())
        Path(file.name).replace(path)
    return path.read_text().strip()


class Service(Stores):
    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        self.playback = Playback(self.files)
        self.heavy = HeavyWork()
        self.parsers = Parsers(self.heavy.children(PARSING))
        self.in_flight: set[tuple[str, str]] = set()  # Clients and their Idempotency-Keys.
        self.dispatch = None
        if settings.redis_url:
            from coldopen.service.dispatch import Dispatch  # Its libraries take 10 MB.

            self.dispatch = Dispatch(settings.redis_url.get_secret_value(), self.database)
        self.key_file: Path | None = None
        if settings.api_key:
            self._own_key = settings.api_key.get_secret_value()
        else:
            self.key_file = settings.data_dir.absolute() / "api-key"
            self._own_key = _kept_key(self.key_file)
        self.sessions = Sessions(self._own_key)
        self.chores = [
            Periodic(chore, maintenance.UPKEEP_SECONDS)
            for chore in (
                partial(maintenance.tend_queue, self.database, self.dispatch),
                partial(maintenance.tend_files, self.database, self.files, settings),
                webhooks.Sender(self.database, settings).send_due,
                Poller(self.database, settings, self.parsers.of).poll_due,
            )
        ]
        self.chores.append(Periodic(partial(leave_mark, self.files), MARK_SECONDS))
        self.chores.append(Periodic(partial(_sweep, self.workspace), ABANDONED_SECONDS))
        self.chores.append(Periodic(self.heavy.retire, RETIRE_SECONDS))
        # Only a shortcut: every dispatcher also finds new jobs by itself.
        self.on_new_job: Callable[[], None] = self.chores[0].wake

    def own_key(self, secret: str) -> Key | None:
        """The operator's key, which needs no database."""
        if secrets.compare_digest(secret.encode(), self._own_key.encode()):
            return OPERATOR
        return None
