"""The clips that an editor asks for, as an edit list."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import pairwise

from coldopen.analysis import Analysis
from coldopen.edit_list import Clip, EditList, clip_of_words, first_words, word_range
from coldopen.errors import BadInputError
from coldopen.limits import MAX_EDIT_CLIPS, MAX_EDIT_SECONDS
from coldopen.selection.clip_requests import ClipRequest, Wanted
from coldopen.selection.config import MAX_PAUSE_SECONDS
from coldopen.spans import Range, Span
from coldopen.structure.stories import is_promo

BY_HAND = "Chosen by an editor."
GUESSED_TIMES = "The transcript has times only for its cues, so listen to the cuts."
SAME_SECONDS = 0.005  # Times are rounded on their way through JSON.
_MOVED_SECONDS = 4  # More than a cue's times are off by, so an inserted ad has moved the clip.


class Editor:
    """Turns requests into clips of one analysis.

    The `known` clips were cut or offered before. One that is asked for again keeps its cuts, its
    reason and its measured word times, so an edit changes only what was asked.
    """

    def __init__(self, analysis: Analysis, known: Sequence[Clip] = ()) -> None:
        self.analysis = analysis
        self._firsts = first_words(analysis)
        self._known = [replace(c, numbers=word_range(c, analysis), joined=False) for c in known]
        self._words = [word for sentence in analysis.sentences for word in sentence.words]

    @cached_property
    def _middles(self) -> list[float]:
        return [(word.start + word.end) / 2 for word in self._words]

    @cached_property
    def _spellings(self) -> dict[int, str]:
        """A second hearing's text for the words of rendered clips, which a trim should not lose."""
        return {
            number: word.text
            for clip in reversed(self._known)
            for number, word in enumerate(clip.words, word_range(clip, self.analysis)[0])
            if number < len(self._words) and word.start == self._words[number].start
        }

    def _said_in(self, span: Span) -> Range:
        return bisect_left(self._middles, span.start), bisect_right(self._middles, span.end)

    def renumber(self, clips: Iterable[Clip]) -> tuple[Clip, ...]:
        """Clips of an earlier analysis, with the numbers of the words that they cover in this one.

        Nothing else changes: another model splits and spells differently, but hears the same.
        """

        def place(clip: Clip) -> Clip:
            first, stop = self._said_in(Span(clip.start, clip.end))
            first = min(first, len(self._words) - 1)
            here = clip_of_words(self.analysis, (first, max(stop, first + 1)))
            return replace(clip, sentences=here.sentences, numbers=here.numbers)

        return tuple(map(place, clips))

    def _drifts(self) -> Iterator[tuple[Clip, float]]:
        """How much later than its subtitles said each clip was heard."""
        for clip in self._known if self.analysis.timing == "cues" else ():
            if clip.cut_in is not None:
                drift = clip.start - self._words[word_range(clip, self.analysis)[0]].start
                yield clip, drift * (abs(drift) >= _MOVED_SECONDS)

    def _of_words(self, words: Range) -> Clip:
        first, stop = words
        if not first < stop <= len(self._words):
            raise BadInputError(
                f"`words` is [first, stop], with 0 <= first < stop <= {len(self._words)}."
            )
        same = next((clip for clip in self._known if clip.numbers == words), None)
        if same and same.cut_in is not None:
            return same
        clip = same or clip_of_words(self.analysis, words, BY_HAND)
        if self.analysis.timing == "cues":
            return self._as_heard(clip, words)
        said = enumerate(clip.words, first)
        respelled = (replace(word, text=self._spellings.get(n, word.text)) for n, word in said)
        return clip if same else replace(clip, words=tuple(respelled))

    def _as_heard(self, clip: Clip, words: Range) -> Clip:
        """A clip from subtitles takes its times from a neighbour that has been found."""
        near = min(
            self._drifts(),
            key=lambda pair: abs(pair[0].sentences[0] - clip.sentences[0]),
            default=None,
        )
        if near is None:
            return clip
        heard, shift = near
        begins, ends = word_range(heard, self.analysis)
        if begins <= words[0] and words[1] <= ends and len(heard.words) == ends - begins:
            first, stop = words[0] - begins, words[1] - begins
            before = heard.words[first - 1].end if first else heard.room.start
            after = heard.words[stop].start if stop < len(heard.words) else heard.room.end
            return replace(
                clip, words=heard.words[first:stop], room=Span(before, after), guessed=heard.guessed
            )
        if clip.start + shift < 0:
            return clip
        moved = tuple(replace(w, start=w.start + shift, end=w.end + shift) for w in clip.words)
        return replace(clip, words=moved, room=Span(clip.room.start + shift, clip.room.end + shift))

    def _of_times(self, span: Span) -> Clip:
        for clip in self._known:
            if abs(clip.cut.start - span.start) + abs(clip.cut.end - span.end) <= SAME_SECONDS:
                return self._of_words(word_range(clip, self.analysis))
        drifts = sorted((abs(clip.start - span.start), drift) for clip, drift in self._drifts())
        shift = drifts[0][1] if drifts else 0
        first, stop = self._said_in(Span(span.start - shift, span.end - shift))
        if first >= stop:
            raise BadInputError(f"No word is said from {span.start:g} to {span.end:g} s.")
        return self._of_words((first, stop))

    def _of_sentences(self, wanted: Range) -> list[Clip]:
        (first, stop), sentences = wanted, self.analysis.sentences
        if not first < stop <= len(sentences):
            raise BadInputError(
                f"A clip is [first, stop], with 0 <= first < stop <= {len(sentences)}."
            )
        rows = range(first + 1, stop)
        breaks = [r for r in rows if sentences[r].start - sentences[r - 1].end > MAX_PAUSE_SECONDS]
        edges = [self._firsts[row] for row in (first, *breaks, stop)][: MAX_EDIT_CLIPS + 2]
        return [*map(self._of_words, pairwise(edges))]

    def clip(self, wanted: ClipRequest) -> Clip:
        clip = (
            self._of_words(wanted.words)
            if wanted.words
            else self._of_times(Span(wanted.start or 0, wanted.end or 0))
        )

        def cut(asked: float | None, word: float, found: float | None) -> float | None:
            return found if asked is None or abs(asked - word) <= SAME_SECONDS else asked

        clip = replace(
            clip,
            cut_in=cut(wanted.start, clip.start, clip.cut_in),
            cut_out=cut(wanted.end, clip.end, clip.cut_out),
            joined=wanted.joined,
        )
        start, end = clip.cut.start, clip.cut.end
        if start > end or start > clip.end + _MOVED_SECONDS or end < clip.start - _MOVED_SECONDS:
            raise BadInputError(f"A clip's words are not said from {start:g} to {end:g} s.")
        return clip

    def clips(self, wanted: Sequence[Wanted]) -> list[Clip]:
        """In the order given, however long they are."""
        clips: list[Clip] = []
        for one in wanted:
            clips += [self.clip(one)] if isinstance(one, ClipRequest) else self._of_sentences(one)
            if len(clips) > MAX_EDIT_CLIPS:
                raise BadInputError(
                    f"An edit may have {MAX_EDIT_CLIPS} clips, and last {MAX_EDIT_SECONDS} s."
                )
        return [replace(clip, joined=False) for clip in clips[:1]] + clips[1:]

    def revise(self, wanted: Sequence[Wanted]) -> EditList:
        edit = EditList(tuple(self.clips(wanted)), method="editor")
        seconds = max(edit.duration, sum(clip.cut.duration for clip in edit.clips))
        if seconds > MAX_EDIT_SECONDS:
            raise BadInputError(
                f"These clips last {seconds:.0f} s; the limit is {MAX_EDIT_SECONDS} s."
            )
        return replace(edit, warnings=tuple(self._warnings(edit.clips)))

    def holds_promo(self, clip: Clip) -> bool:
        return any(map(is_promo, self.analysis.sentences[slice(*clip.sentences)]))

    def _warnings(self, clips: Sequence[Clip]) -> Iterator[str]:
        heard = {clip.numbers for clip, _ in self._drifts() if clip.reason != BY_HAND}
        if self.analysis.timing == "cues" and any(clip.numbers not in heard for clip in clips):
            yield GUESSED_TIMES
        if any(map(self.holds_promo, clips)):
            yield "A clip holds part of an ad or a plug."


def spare(analysis: Analysis, automatic: EditList, chosen: Sequence[Clip]) -> tuple[Clip, ...]:
    """What the models offer that is not wholly in the trailer."""
    used = {number for clip in chosen for number in range(*word_range(clip, analysis))}
    offered = (*automatic.clips, *automatic.runners_up)
    return tuple(c for c in offered if not used.issuperset(range(*word_range(c, analysis))))
