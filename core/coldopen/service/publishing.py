"""Stores a rendered trailer, whether a worker or an editor made it."""

from pathlib import Path
from typing import Any

from coldopen.audio.show_sound import Part
from coldopen.edit_list import Trailer
from coldopen.results.trailer import describe
from coldopen.service.episode_files import TRAILER_AUDIO, TRAILER_DOCUMENT
from coldopen.storage import Files


def publish(
    folder: Files, trailer: Trailer, audio: Path, sounds: dict[Part, str]
) -> dict[str, Any]:
    """Returns the trailer's description for the record."""
    folder.write(TRAILER_AUDIO, audio)
    folder.save(TRAILER_DOCUMENT, trailer)
    facts = {"bytes": audio.stat().st_size, "analysis": trailer.analysis_id, "sounds": sounds}
    return describe(trailer) | facts
