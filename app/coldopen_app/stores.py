"""The part of the service that its child processes have too. They import no more than it needs."""

from collections.abc import Callable
from functools import cache

from coldopen.service.db.database import Database
from coldopen.service.episode_files import open_files
from coldopen.settings import Settings


class Stores:
    def __init__(self, settings: Settings, migrate: bool = True) -> None:
        self.settings = settings
        self.database = Database(settings, migrate)
        self.files = open_files(settings)
        # The system's own folder for such files is often in memory.
        self.workspace = settings.data_dir.absolute() / "workspace"
        self.workspace.mkdir(exist_ok=True)

    def __reduce__(self) -> tuple[Callable[[Settings], "Stores"], tuple[Settings]]:
        """Sent to a child process, it stands for that process's own."""
        return _stores_here, (self.settings,)


@cache
def _stores_here(settings: Settings) -> Stores:
    return Stores(settings, migrate=False)
