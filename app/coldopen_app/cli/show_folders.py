"""Folders that each hold one show: its episodes and, perhaps, its feed."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from coldopen.errors import BadInputError
from coldopen.formats.decoding import with_strays_read
from coldopen.formats.rss_reader import read_feed

_FEEDS = (".rss", ".xml")
# Artwork, playlists, and what an earlier report wrote.
_OTHER_FILES = (".csv", ".ini", ".jpeg", ".jpg", ".m3u", ".nfo", ".pdf", ".png", ".svg", ".webp")


@dataclass(frozen=True, slots=True)
class ShowFolder:
    name: str
    categories: tuple[str, ...] = ()


def episodes_in(paths: Sequence[Path]) -> dict[Path, ShowFolder]:
    """Every episode at or below these paths, once."""
    files = (
        file.absolute()
        for path in paths
        for file in (sorted(path.rglob("*")) if path.is_dir() else [path])
        if file.is_file()
        and file.suffix.lower() not in _FEEDS + _OTHER_FILES
        and not any(part.startswith(".") for part in file.relative_to(path).parts)
    )
    show_in = cache(_show_in)
    episodes = {file: show_in(file.parent.resolve()) for file in files}
    if not episodes:
        raise BadInputError("There is no episode in these folders.")
    return episodes


def _show_in(folder: Path) -> ShowFolder:
    name = with_strays_read(folder.name)
    for file in sorted(folder.glob("[!.]*")):
        if file.suffix.lower() in _FEEDS:
            try:
                feed = read_feed(file.read_bytes())
            except BadInputError as error:
                raise BadInputError(f"{file}: {error}") from error
            return ShowFolder(feed.title or name, feed.categories)
    return ShowFolder(name)
