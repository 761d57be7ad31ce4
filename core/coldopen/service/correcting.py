"""Keeps an episode's corrections, and carries them into the trailers that are already made."""

import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from coldopen.analysis import Analysis
from coldopen.audio import id3
from coldopen.audio.stitch import trailer_title
from coldopen.cache import key
from coldopen.edit_list import Trailer
from coldopen.errors import TooLargeError
from coldopen.limits import MAX_CORRECTIONS
from coldopen.results.trailer import describe
from coldopen.service.db import edits
from coldopen.service.db.database import Database
from coldopen.service.episode_files import (
    CORRECTIONS,
    TRAILER_AUDIO,
    TRAILER_DOCUMENT,
    EpisodeFiles,
)
from coldopen.storage import Files, reaching_storage
from coldopen.structure.corrections import NONE, Corrections, correct_trailer


def load(files: EpisodeFiles) -> Corrections:
    return files.root.load(CORRECTIONS, Corrections) or NONE


def change(
    database: Database,
    episode_id: str,
    files: EpisodeFiles,
    how: Callable[[Corrections], Corrections],
) -> None:
    with database.begin() as transaction:
        edits.lock_episode(transaction, episode_id)  # So that neither of two at once is lost.
        changed = how(load(files))
        if len(changed.words) > MAX_CORRECTIONS:
            raise TooLargeError(f"An episode may have {MAX_CORRECTIONS} corrections of words.")
        files.root.save(CORRECTIONS, changed)


def revision_of(corrections: Corrections) -> str | None:
    """Names what of them shows in a trailer's files."""
    shown = corrections.words, corrections.title
    return key(*shown) if any(shown) else None


def bring_up_to_date(
    folder: Files,
    result: dict[str, Any],
    corrections: Corrections,
    analysis: Callable[[], Analysis],
) -> dict[str, Any]:
    """Rewrites a stored trailer's text and title, never its sound. Returns its new description."""
    revision = revision_of(corrections)
    if result.get("revision") == revision:
        return result
    result = result | {"revision": revision}
    if corrections.words and (trailer := folder.load(TRAILER_DOCUMENT, Trailer)):
        folder.save(TRAILER_DOCUMENT, trailer := correct_trailer(trailer, corrections, analysis()))
        described = describe(trailer)
        result |= {name: described[name] for name in ("clips", "runners_up", "strong_language")}
    if corrections.title and (audio := folder.read(TRAILER_AUDIO)):
        with reaching_storage(), tempfile.TemporaryDirectory() as scratch:
            (path := Path(scratch, TRAILER_AUDIO)).write_bytes(audio)
            if id3.set_title(path, trailer_title(corrections.title)):
                folder.write(TRAILER_AUDIO, path)
                result["bytes"] = path.stat().st_size
    return result
