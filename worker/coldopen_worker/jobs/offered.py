"""A feed's artwork and transcript are fetched with the audio, so that no engine waits for them."""

from coldopen.cache import key
from coldopen.errors import BadInputError, DownloadError
from coldopen.limits import MAX_ARTWORK_BYTES, MAX_TRANSCRIPT_BYTES
from coldopen.service import safe_http
from coldopen.service.db.rows import Episode
from coldopen.service.episode_files import EpisodeFiles
from coldopen.settings import Settings

ENGINE_SECONDS = 5  # Other clients' jobs wait meanwhile.


def fetch(episode: Episode, files: EpisodeFiles, settings: Settings) -> None:
    wanted = (
        (episode.artwork_url, MAX_ARTWORK_BYTES),
        (episode.transcript_url, MAX_TRANSCRIPT_BYTES),
    )
    for url, max_bytes in wanted:
        if url:
            try:
                data = safe_http.read(url, settings.allow_hosts, max_bytes).data
                files.offered.write(key(url), data or b"")
            except (BadInputError, DownloadError) as error:
                files.offered.write(f"{key(url)}.error", str(error).encode())


def read(url: str, max_bytes: int, files: EpisodeFiles, settings: Settings) -> bytes:
    """As it was fetched. Once a trailer has been made, the host is asked again, briefly."""
    if error := files.offered.read(f"{key(url)}.error"):
        raise DownloadError(error.decode())
    if (data := files.offered.read(key(url))) is None:
        data = safe_http.read(url, settings.allow_hosts, max_bytes, seconds=ENGINE_SECONDS).data
    return data or b""
