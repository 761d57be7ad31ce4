"""An editor's choice of sentences as an edit list."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace

from coldopen.analysis import Analysis
from coldopen.edit_list import Clip, EditList, clip_of_sentences
from coldopen.errors import BadInputError
from coldopen.limits import MAX_EDIT_SECONDS
from coldopen.selection.constraints import MAX_PAUSE_SECONDS
from coldopen.spans import Range, Span

BY_HAND = "Chosen by an editor."
GUESSED_TIMES = "The transcript has times only for its cues, so listen to the cuts."
_MOVED_SECONDS = 4  # More than a cue's times are off by, so an inserted ad has moved the clip.


def renumber_clips(clips: Iterable[Clip], analysis: Analysis) -> tuple[Clip, ...]:
    """Clips of an earlier analysis, with the sentences of this one that they cover.

    Only the numbers change: another model splits and spells differently, but the sound is the same.
    """
    middles = [(sentence.start + sentence.end) / 2 for sentence in analysis.sentences]

    def place(clip: Clip) -> Clip:
        first, stop = bisect_left(middles, clip.start), bisect_right(middles, clip.end)
        if first >= stop:
            first = min(range(len(middles)), key=lambda row: abs(middles[row] - clip.start))
            stop = first + 1
        return replace(clip, sentences=(first, stop))

    return tuple(map(place, clips))


def spare(automatic: EditList, chosen: Sequence[Clip]) -> tuple[Clip, ...]:
    """What the models offer that is not wholly in the trailer."""
    rows = {row for clip in chosen for row in range(*clip.sentences)}
    offered = (*automatic.clips, *automatic.runners_up)
    return tuple(clip for clip in offered if not rows.issuperset(range(*clip.sentences)))


def _runs(analysis: Analysis, ranges: Sequence[Range]) -> list[Range]:
    sentences = analysis.sentences
    if not all(0 <= first < stop <= len(sentences) for first, stop in ranges):
        raise BadInputError(f"A clip is [first, stop], with 0 <= first < stop <= {len(sentences)}.")
    runs: list[Range] = []
    for row in sorted({row for first, stop in ranges for row in range(first, stop)}):
        follows = runs and runs[-1][1] == row
        if follows and sentences[row].start - sentences[row - 1].end <= MAX_PAUSE_SECONDS:
            runs[-1] = (runs[-1][0], row + 1)
        else:
            runs.append((row, row + 1))
    return runs


def _parts(run: Range, present: Sequence[Clip], automatic: EditList) -> list[Range]:
    """A run that consists of whole clips, such as two on either side of a new chapter, stays so."""
    for clips in present, automatic.clips:
        parts = [clip.sentences for clip in clips if run[0] <= clip.sentences[0] < run[1]]
        if [row for part in parts for row in range(*part)] == [*range(*run)]:
            return parts
    return [run]


def _moved(clip: Clip, analysis: Analysis, heard: Sequence[Clip]) -> Clip:
    """Moves a clip from subtitles as far as its nearest neighbour was found to have moved."""
    nearest = min(heard, key=lambda other: abs(other.sentences[0] - clip.sentences[0]))
    shift = nearest.start - analysis.sentences[nearest.sentences[0]].start
    if abs(shift) < _MOVED_SECONDS or clip.start + shift < 0:
        return clip
    words = tuple(replace(w, start=w.start + shift, end=w.end + shift) for w in clip.words)
    return replace(clip, words=words, room=Span(clip.room.start + shift, clip.room.end + shift))


def revise(
    analysis: Analysis, automatic: EditList, present: Sequence[Clip], ranges: Sequence[Range]
) -> EditList:
    """A clip that stays keeps its cuts and its reason, so an edit changes only what was asked."""
    guessed = analysis.timing == "cues"

    def fresh(clip: Clip) -> Clip:
        return _moved(clip, analysis, automatic.clips) if guessed else clip

    known = {clip.sentences: clip for clip in (*automatic.clips, *present)}
    offered = {clip.sentences: clip for clip in automatic.runners_up}
    runs = [part for run in _runs(analysis, ranges) for part in _parts(run, present, automatic)]
    clips = [
        known.get(r) or fresh(offered.get(r) or clip_of_sentences(analysis, r, BY_HAND))
        for r in runs
    ]
    unheard = guessed and any(clip not in automatic.clips for clip in clips)
    edit = EditList(
        clips=tuple(clips),
        runners_up=spare(automatic, clips),
        method="editor",
        warnings=(GUESSED_TIMES,) if unheard else (),
    )
    if edit.duration > MAX_EDIT_SECONDS:
        raise BadInputError(
            f"These sentences last {edit.duration:.0f} s; the limit is {MAX_EDIT_SECONDS} s."
        )
    return edit
