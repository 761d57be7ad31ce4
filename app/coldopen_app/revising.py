"""Trying out, filling and publishing an edit.

The clips are worked out in the API's process, which has the analysis at hand. A child process
renders them, so that they wait for no worker and hold up no other request.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from coldopen.audio.excerpts import find_cuts
from coldopen.audio.show_sound import Part
from coldopen.audio.stitch import stitch
from coldopen.edit_list import Clip, EditList, Trailer
from coldopen.errors import ConflictError
from coldopen.selection.clip_requests import Wanted
from coldopen.selection.exclusions import Avoid
from coldopen.selection.fill import fill
from coldopen.selection.manual_edit import Editor
from coldopen.service import correcting
from coldopen.service.db import edits, episodes, shows
from coldopen.service.db.rows import Edit, Rendition, new_id, new_token
from coldopen.service.episode_files import TRAILER_AUDIO
from coldopen.service.publishing import publish
from coldopen.service.sounds import SoundLibrary
from coldopen.storage import reaching_storage
from coldopen.transcript import Transcript
from coldopen_app.editor import EditSession
from coldopen_app.problems import HttpProblem
from coldopen_app.schemas.editing import EditRequest, FillRequest


@dataclass(frozen=True)
class Plan:
    edit: EditList
    language: str
    sounds: dict[Part, str]
    clips_of: Rendition | None = None  # Where only the sounds change.


def _editor(desk: EditSession, analysis_id: str | None) -> Editor:
    if analysis_id not in (None, desk.names.analysis_id):
        raise HttpProblem(409, "stale_analysis", "The episode has been analysed again; reload it.")
    automatic = desk.automatic
    return Editor(desk.analysis, (*desk.present.clips, *automatic.clips, *automatic.runners_up))


def _with_cuts(desk: EditSession, clips: Sequence[Clip]) -> tuple[Clip, ...]:
    with reaching_storage():
        return find_cuts(desk.audio, clips)


def _library(desk: EditSession) -> SoundLibrary:
    return SoundLibrary.of(desk.service.files, desk.episode.client)


def present_sounds(desk: EditSession) -> dict[Part, str]:
    """An edit keeps those of the trailer that it was made from."""
    return dict(((desk.edit or desk.job).result or {}).get("sounds", {}))


def plan_sound(desk: EditSession, target: edits.Target, sounds: dict[Part, str]) -> Plan:
    edits.check_version(target, desk.holder, desk.job)
    _library(desk).check(sounds, math.inf)
    present = desk.edit or desk.job
    result = present.result or {}
    # A worker adds its doubts about the download to the result alone.
    edit = replace(desk.present, review=tuple(result["review"]))
    return Plan(edit, result["language"], sounds, present)


def draft(desk: EditSession, wanted: EditRequest) -> tuple[Clip, ...]:
    """It may be too long, since a person who edits passes through such drafts."""
    return _with_cuts(desk, _editor(desk, wanted.analysis).clips(wanted.clips))


def filled(desk: EditSession, wanted: FillRequest) -> tuple[Clip, ...]:
    editor, options = _editor(desk, wanted.analysis), desk.job.options
    kept = {part: id for part, id in present_sounds(desk).items() if _library(desk).find(id)}
    seconds = _library(desk).check(kept, wanted.seconds or options.seconds)
    options = options.model_copy(update={"seconds": seconds})
    show = shows.find(desk.service.database, desk.episode.client, desk.episode.show_id)
    avoid = Avoid(show.blocked_phrases if show else ())
    clips = [(editor.clip(clip), clip.pinned) for clip in wanted.clips]
    unwanted: list[Wanted] = [*wanted.without]
    found = fill(desk.analysis, options, desk.automatic, clips, editor.clips(unwanted), avoid)
    return _with_cuts(desk, found)


def plan(desk: EditSession, target: edits.Target, wanted: EditRequest) -> Plan:
    edits.check_version(target, desk.holder, desk.job)
    edit = _editor(desk, wanted.analysis).revise(wanted.clips)
    edit = replace(edit, runners_up=desk.spare(edit.clips))
    return Plan(edit, desk.analysis.language, present_sounds(desk))


def warm_up() -> None:
    """Calling this has a child process start, and load all that `render` imports."""


def render(desk: EditSession, target: edits.Target, plan: Plan) -> None:
    began, audio, database = time.perf_counter(), desk.audio, desk.service.database
    stored = desk.files.trailer(edit_id := new_id(), Edit.attempt)
    edit, used = plan.edit, _library(desk).load(plan.sounds)
    with desk.workspace() as folder:
        media, output = desk.media(folder), folder / TRAILER_AUDIO
        words, duration, clips = stitch(
            audio, media, edit.clips, output, media.title or "", used.sound
        )
        captions = Transcript(words, plan.language, duration)
        timings = {"render": time.perf_counter() - began}
        edit = replace(edit, clips=clips)
        trailer = Trailer(
            edit, captions, edit.warnings + used.warnings, timings, desk.names.analysis_id
        )
        result = publish(stored, trailer, output, used.ids)
    if revision := correcting.revision_of(desk.corrections):
        result["revision"] = revision
    try:
        made = Edit(edit_id, desk.episode.id, new_token(), result, target.job_id)
        edits.publish(database, target, made, plan.clips_of)
    except ConflictError:  # Changed or deleted meanwhile.
        (stored if episodes.exists(database, desk.episode.id) else desk.files.root).clear()
        raise
