"""Where the service keeps an episode's files. One prefix holds them all, so deleting is simple."""

from dataclasses import dataclass
from typing import Self

from coldopen.errors import UnavailableError
from coldopen.settings import Settings
from coldopen.storage import Files, reaching_storage

EPISODES = "episodes"
GIVEN_TRANSCRIPT = "given-transcript.json"
FEED_TRANSCRIPT = "feed-transcript-"  # And a key.
ARTWORK = "artwork.jpg"
CORRECTIONS = "corrections.json"
TRAILER_AUDIO = "trailer.mp3"
TRAILER_DOCUMENT = "trailer.json"
VIDEO = "video.mp4"
_MARK = "coldopen.txt"


def open_files(settings: Settings) -> Files:
    if settings.storage_url:
        return Files.in_bucket(settings.storage_url)
    with reaching_storage():
        return Files.in_folder(settings.data_dir / "files")


def leave_mark(files: Files) -> None:
    """The API does this, which also shows that it can write."""
    files.write(_MARK, b"Coldopen keeps its episodes here.\n")


def require_mark(files: Files) -> None:
    """To a worker, a wrong bucket or an unmounted disk would look as if every file were gone."""
    if files.read(_MARK) is None:
        raise UnavailableError("The storage is away, or is not the one that the API uses.")


def episode_folder(episode_id: str) -> str:
    return f"{EPISODES}/{episode_id}"


def source_folder(episode_id: str) -> str:
    return f"{episode_folder(episode_id)}/source"


def trailer_folder(job_id: str, attempt: int) -> str:
    """Within the episode's."""
    return f"trailers/{job_id}-{attempt}"


@dataclass(frozen=True)
class EpisodeFiles:
    root: Files
    source: Files  # The audio, named by its SHA-256.
    checkpoints: Files  # The pipeline's own.
    offered: Files  # What the feed offers beside the audio, until a trailer has been made.

    @classmethod
    def of(cls, files: Files, episode_id: str) -> Self:
        root = files.under(episode_folder(episode_id))
        source = files.under(source_folder(episode_id))
        return cls(root, source, root.under("checkpoints"), source.under("offered"))

    def of_download(self) -> list[str]:
        """The names, in `root`, of the audio and all that was made of it before any trailer."""
        made = self.source.prefix, self.checkpoints.prefix, self.root.prefix + FEED_TRANSCRIPT
        return [name for name in self.root.names() if (self.root.prefix + name).startswith(made)]

    def trailer(self, job_id: str, attempt: int) -> Files:
        """Each attempt has its own folder, so a stale worker cannot change what is published."""
        return self.root.under(trailer_folder(job_id, attempt))
