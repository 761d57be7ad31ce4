"""What a feed offers beside an episode's audio: artwork and a transcript. Neither is relied on."""

from collections.abc import Callable
from dataclasses import dataclass

from coldopen.audio.artwork import cover_of
from coldopen.audio.decode import Cover
from coldopen.cache import cached, key
from coldopen.errors import BadInputError, DownloadError
from coldopen.formats.transcript_reader import read_transcript
from coldopen.limits import MAX_ARTWORK_BYTES, MAX_TRANSCRIPT_BYTES
from coldopen.service.episode_files import ARTWORK, FEED_TRANSCRIPT, EpisodeFiles
from coldopen.settings import Settings
from coldopen.transcript import Transcript
from coldopen_worker.jobs import offered

NOT_USED = "The feed's transcript was not used. "
MISFIT = f"{NOT_USED}It does not fit the audio, which may have had ads inserted."


@dataclass(frozen=True, slots=True)
class Verdict:
    """On a feed's transcript. It is kept, so that all of an episode's trailers share one."""

    transcript: Transcript | None = None
    warnings: tuple[str, ...] = ()


def _name(language: str | None) -> str:
    return f"{FEED_TRANSCRIPT}{key(language)}.json"


def transcript(
    url: str,
    language: str | None,
    files: EpisodeFiles,
    settings: Settings,
    align_transcript: Callable[[Transcript], Transcript | None],
) -> Verdict:
    def judge() -> Verdict:
        try:
            data = offered.read(url, MAX_TRANSCRIPT_BYTES, files, settings)
            given = read_transcript(data, language)
            if given.timing == "none":
                raise BadInputError("It has no times.")
            fitting = align_transcript(given)
        except (BadInputError, DownloadError) as error:
            return Verdict(warnings=(f"{NOT_USED}{error}",))
        return Verdict(fitting) if fitting else Verdict(warnings=(MISFIT,))

    return cached(files.root, _name(language), Verdict, judge)


def reject_transcript(language: str | None, files: EpisodeFiles) -> Verdict:
    """For one that passed the spot checks, and then failed where a clip was to be cut."""
    files.root.save(_name(language), verdict := Verdict(warnings=(MISFIT,)))
    return verdict


def artwork(
    url: str, files: EpisodeFiles, settings: Settings
) -> tuple[Cover | None, tuple[str, ...]]:
    """The cover, or a warning."""
    try:
        stored = files.root.read(ARTWORK)
        cover = cover_of(stored or offered.read(url, MAX_ARTWORK_BYTES, files, settings))
    except (BadInputError, DownloadError) as error:
        return None, (f"The feed's artwork was not used. {error}",)
    if not stored:
        files.root.write(ARTWORK, cover.data)
    return cover, ()
