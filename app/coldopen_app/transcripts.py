"""An episode's transcript for download. A child process writes that of a long episode."""

from coldopen.cache import latest_analysis, latest_transcript
from coldopen.formats.transcript_writer import Format, write_transcript
from coldopen.service import correcting
from coldopen.service.db.rows import Episode
from coldopen.service.episode_files import GIVEN_TRANSCRIPT, EpisodeFiles
from coldopen.structure.corrections import correct_analysis, correct_transcript
from coldopen.structure.stories import without_promos
from coldopen.transcript import Transcript
from coldopen_app.problems import HttpProblem
from coldopen_app.stores import Stores


def exported(stores: Stores, episode: Episode, format: Format, promos: bool) -> tuple[bytes, bool]:
    """With whether it covers the whole episode."""
    files = EpisodeFiles.of(stores.files, episode.id)
    if episode.has_transcript:
        transcript = files.root.load(GIVEN_TRANSCRIPT, Transcript)
    else:
        transcript = latest_transcript(files.checkpoints)
    if transcript is None:
        raise HttpProblem(409, "not_ready", "The episode has not been transcribed.")
    complete, corrections = transcript.complete, correcting.load(files)
    transcript = correct_transcript(transcript, corrections)
    if not promos:
        if (analysis := latest_analysis(files.checkpoints)) is None:
            raise HttpProblem(409, "not_ready", "The episode has not been analysed.")
        transcript = without_promos(correct_analysis(analysis, corrections))
    return write_transcript(transcript, format).encode(), complete
