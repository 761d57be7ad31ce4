"""Whether a download is the episode. The engine checks, since a decoder may crash on any file."""

from pathlib import Path

from coldopen.audio.decode import probe
from coldopen.audio.reader import open_source
from coldopen.errors import BadInputError, DownloadError, TooLargeError
from coldopen.limits import MAX_EPISODE_SECONDS
from coldopen.service.db.rows import Episode

# Inserted ads only lengthen an episode, and a feed's figures are rough, its sizes most of all.
LEAST_OF_DURATION = 0.5
LEAST_OF_SIZE = 0.2
SAME_SIZE = 0.02
REMEDY = "If the feed is wrong, retry with `any_length`."


def check_download(source: Path, episode: Episode) -> list[str]:
    """What a person should review, where the episode is taken at any length."""
    try:
        probe(source)
    except TooLargeError:
        raise
    except BadInputError as error:
        raise DownloadError(f"The address does not serve audio. {error}") from error
    if not (found := _shortfall(source, episode)):
        return []
    if episode.any_length:
        return [f"The address served {found}."]
    raise DownloadError(f"The address serves {found}. {REMEDY}")


def _shortfall(source: Path, episode: Episode) -> str | None:
    size, stated_size, stated = source.stat().st_size, episode.size or 0, episode.duration or 0
    # With the size that the feed states, it is the file that was meant, whatever its duration.
    if abs(size - stated_size) <= SAME_SIZE * size:
        return None
    if 0 < stated <= MAX_EPISODE_SECONDS:
        with open_source(source) as audio:  # Counted: a file that was cut short keeps its header.
            if not audio.count(LEAST_OF_DURATION * stated):
                return f"{audio.seconds:.0f} s of audio, where the feed states {stated:.0f} s"
    elif size < LEAST_OF_SIZE * stated_size:
        return f"{size:,} bytes, where the feed states {stated_size:,}"
    return None
