"""Named files under one prefix of a store. A file appears whole or not at all."""

import io
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import IO, Any, Self, TypeVar

from obstore.exceptions import BaseError
from obstore.store import LocalStore, ObjectStore, S3Store

from coldopen import serialization
from coldopen.errors import ColdopenError, UnavailableError

T = TypeVar("T")

RANGE_BYTES = 1024**2


@contextmanager
def reaching_storage() -> Iterator[None]:
    try:
        yield
    except (BaseError, OSError) as error:
        raise UnavailableError("The storage is full or cannot be reached.") from error


def _link(stored: Path, path: Path) -> None:
    """Windows refuses symbolic links by default, and some disks have no links of any kind."""
    for link in path.symlink_to, path.hardlink_to:
        with suppress(OSError):
            link(stored)
            return
    shutil.copyfile(stored, path)


class _Ranges(io.RawIOBase):
    """obstore's own reader returns a type that PyAV refuses, and drops its buffer at each seek."""

    def __init__(self, store: ObjectStore, path: str) -> None:
        self._store, self._path = store, path
        self._size, self._at = store.head(path)["size"], 0

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        self._at = offset + (0, self._at, self._size)[whence]
        return self._at

    def readinto(self, buffer: Any) -> int:
        if (length := min(len(buffer), self._size - self._at)) <= 0:
            return 0
        buffer[:length] = self._store.get_range(self._path, start=self._at, length=length)
        self._at += length
        return length


@dataclass(frozen=True)
class Files:
    store: ObjectStore
    prefix: str = ""

    @classmethod
    def in_folder(cls, folder: Path) -> Self:
        return cls(LocalStore(folder, mkdir=True))

    @classmethod
    def in_bucket(cls, url: str) -> Self:
        if not url.startswith("s3://"):
            raise ColdopenError("COLDOPEN_STORAGE_URL must look like s3://bucket/prefix.")
        store = S3Store.from_url(
            url,
            disable_bulk_delete=True,  # Some stores lack that request, which even one key takes.
            # The default limit of 30 s covers a whole transfer, which a long episode exceeds.
            # Plain HTTP is used only where the operator's endpoint says http://.
            client_options={"timeout": "1h", "read_timeout": "60s", "allow_http": True},
            # The default retries for three minutes; a request should answer 503 long before.
            retry_config={"max_retries": 3, "retry_timeout": timedelta(seconds=10)},
        )
        return cls(store)

    def under(self, name: str) -> "Files":
        return Files(self.store, f"{self.prefix}{name}/")

    def save(self, name: str, value: object) -> None:
        self.write(name, serialization.dump(value))

    def load(self, name: str, kind: type[T]) -> T | None:
        data = self.read(name)
        return None if data is None else serialization.load(kind, data)

    def write(self, name: str, content: bytes | Path | IO[bytes]) -> None:
        """When this returns, the file would survive a power cut."""
        with reaching_storage():
            # Each part in flight holds 5 MB.
            self.store.put(self.prefix + name, content, max_concurrency=2)
            if (path := self._on_disk(name)) and os.name == "posix":
                # obstore syncs neither the file nor the folders that it made for it.
                for entry in (path, *path.parents[: (self.prefix + name).count("/") + 1]):
                    descriptor = os.open(entry, os.O_RDONLY)
                    try:
                        os.fsync(descriptor)
                    finally:
                        os.close(descriptor)

    def read(self, name: str) -> bytes | None:
        with reaching_storage(), suppress(FileNotFoundError):
            return bytes(self.store.get(self.prefix + name).bytes())
        return None

    def provide(self, name: str, path: Path) -> bool:
        """Makes the file readable at `path`, if there is such a file."""
        with reaching_storage(), suppress(FileNotFoundError):
            if stored := self._on_disk(name):
                _link(stored.resolve(strict=True), path)
            else:
                chunks = self.store.get(self.prefix + name).stream()
                with path.open("wb") as file:
                    file.writelines(chunks)
            return True
        return False

    def open(self, name: str) -> IO[bytes]:
        """For reading parts of a file. Errors are left for the caller's `reaching_storage`."""
        if stored := self._on_disk(name):
            return stored.open("rb")
        return io.BufferedReader(_Ranges(self.store, self.prefix + name), RANGE_BYTES)

    def names(self) -> list[str]:
        """Every file at any depth, oldest first."""
        with reaching_storage():
            found = self.store.list(self.prefix).collect()
        found = sorted(found, key=lambda entry: entry["last_modified"])
        return [entry["path"].removeprefix(self.prefix) for entry in found]

    def copy_to(self, other: "Files") -> None:
        for name in self.names():
            if (data := self.read(name)) is not None:
                other.write(name, data)

    def clear(self) -> None:
        with reaching_storage():
            if folder := self._on_disk(""):
                # A listing would hide the half-written files of a killed process.
                with suppress(FileNotFoundError):
                    shutil.rmtree(folder)
            else:
                for name in self.names():
                    self.delete(name)

    def delete(self, name: str) -> None:
        with reaching_storage(), suppress(FileNotFoundError):
            self.store.delete(self.prefix + name)

    def _on_disk(self, name: str) -> Path | None:
        if isinstance(self.store, LocalStore):
            return Path(self.store.prefix or "/", self.prefix + name)
        return None
