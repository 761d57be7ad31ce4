"""Fills a trailer around the clips that an editor has pinned. It needs no model."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from coldopen.analysis import Analysis
from coldopen.edit_list import Clip, EditList, clip_of_sentences
from coldopen.errors import NoSpeechError
from coldopen.limits import MAX_EDIT_SECONDS, MIN_TRAILER_SECONDS
from coldopen.options import Options
from coldopen.selection.exclusions import Avoid
from coldopen.selection.select import select
from coldopen.structure.stories import is_promo
from coldopen.styles import Style

SHORTENED = "The end of a strong moment, to fill the time."
TOLERANCE = 0.05  # Half of what a trailer may miss its length by.
_MOST_OFFERS = 100
_RANK_WORTH = 0.97  # What a second of a clip is worth beside one of the clip ranked above it.


def _seconds(clips: Sequence[Clip]) -> float:
    return EditList(tuple(clips)).duration


def _rows(clips: Sequence[Clip]) -> set[int]:
    return {row for clip in clips for row in range(*clip.sentences)}


def _packed(ranked: Sequence[Clip], enough: float, room: float) -> list[Clip]:
    """The best that last from `enough` to `room`: a knapsack in steps of half a second."""
    best: dict[int, tuple[float, list[Clip]]] = {0: (0.0, [])}
    for rank, clip in enumerate(ranked[:_MOST_OFFERS]):
        for worth, clips in list(best.values()):
            if (length := _seconds([*clips, clip])) <= room and not _rows(clips) & _rows([clip]):
                more = worth + _seconds([clip]) * _RANK_WORTH**rank
                if more > best.get(round(2 * length), (0.0,))[0]:
                    best[round(2 * length)] = more, [*clips, clip]
    near = [option for steps, option in best.items() if steps / 2 >= enough]
    return max(near or best.values(), key=lambda option: option[0])[1]


def _offers(
    analysis: Analysis, options: Options, automatic: EditList, taken: set[int], avoid: Avoid
) -> Iterator[Sequence[Clip]]:
    """What was offered before; then a new choice, which takes longer; then the ends of both."""
    offered = [*automatic.clips, *automatic.runners_up]
    yield tuple(offered)
    texts = (analysis.sentences[row].text for row in sorted(taken))
    # A short sentence, such as "Yes.", would block every other that holds its words.
    phrases = tuple(text for text in texts if len(text) > 20)
    with suppress(NoSpeechError):
        found = select(analysis, options, avoid=replace(avoid, phrases=avoid.phrases + phrases))
        offered += (*found.clips, *found.runners_up)
        yield (*found.clips, *found.runners_up)
    # A passage makes its point at its end, so it is the run-up that goes.
    yield [
        clip_of_sentences(analysis, (row, clip.sentences[1]), SHORTENED, clip.score)
        for clip in offered
        for row in range(clip.sentences[0] + 1, clip.sentences[1])
    ]


def fill(
    analysis: Analysis,
    options: Options,
    automatic: EditList,
    draft: Sequence[tuple[Clip, bool]],
    unwanted: Sequence[Clip],
    avoid: Avoid,
) -> list[Clip]:
    """The draft with its pinned clips where they are, and the best others up to its length."""
    pinned = [clip for clip, is_pinned in draft if is_pinned]
    taken = _rows([*pinned, *unwanted])
    room = min(options.seconds * (1 + TOLERANCE), MAX_EDIT_SECONDS) - _seconds(pinned)
    enough = room - 2 * TOLERANCE * options.seconds

    def is_free(clip: Clip) -> bool:
        said = analysis.sentences[slice(*clip.sentences)]
        barred = any(map(is_promo, said)) or any(avoid.blocked([clip.text]))
        return not (barred or taken & _rows([clip]))

    ranked: list[Clip] = []
    anew = Options(
        seconds=min(max(room, MIN_TRAILER_SECONDS), options.seconds), style=Style.HIGHLIGHTS
    )
    for offers in _offers(analysis, anew, automatic, taken, avoid):
        ranked += filter(is_free, offers)
        chosen = _packed(ranked, enough, room)
        if _seconds(chosen) >= enough:
            break

    # A clip that is chosen again keeps its place, and new ones take the places that fall free.
    again = {clip.sentences for clip, is_pinned in draft if not is_pinned}
    staying = {clip.sentences: clip for clip in chosen if clip.sentences in again}
    new = [clip for clip in chosen if clip.sentences not in again]
    filled = []
    for clip, is_pinned in draft:
        if is_pinned:
            filled.append(clip)
        elif clip.sentences in staying:
            filled.append(staying.pop(clip.sentences))
        elif new and not clip.joined:
            filled.append(new.pop(0))
    return filled + new
