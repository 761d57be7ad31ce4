"""Has a language model cut a whole trailer. It answers with positions, never with words."""

from collections.abc import Iterable, Sequence
from itertools import zip_longest

from coldopen import chat
from coldopen.analysis import Sentence
from coldopen.options import Options
from coldopen.selection.proposal import MAX_CLIPS, MAX_SPARES, Proposal
from coldopen.selection.strategies import Pick
from coldopen.settings import Settings
from coldopen_models.llm import prompt

_SMALLEST_PART = 8  # Sentences.
_SHORTLIST = 0.75  # Of a text. A longer shortlist of it would hardly fit where the text did not.


def cut(
    sentences: Sequence[Sentence], rows: Sequence[int], options: Options, settings: Settings
) -> Proposal:
    """From those rows. What is too long is cut in halves, and then from the halves' clips."""
    if sum(len(sentences[row].words) for row in rows) <= settings.llm_words or len(rows) == 1:
        try:
            return _ask(sentences, rows, options, settings)
        except chat.TooLongError:
            if len(rows) <= _SMALLEST_PART:
                raise chat.failed("cannot read even a few sentences at once") from None
    middle = len(rows) // 2
    halves = [cut(sentences, half, options, settings) for half in (rows[:middle], rows[middle:])]
    picks = [
        pick
        for group in ("clips", "spares")
        for pair in zip_longest(*(getattr(half, group) for half in halves))
        for pick in filter(None, pair)
    ]
    shortlist = sorted({row for pick in picks for row in range(*pick.sentences)} & set(rows))
    if 0 < len(shortlist) <= _SHORTLIST * len(rows):
        try:
            return _ask(sentences, shortlist, options, settings)
        except chat.TooLongError:
            pass
    own = len(halves[0].clips)
    return Proposal(tuple(picks[:own]), tuple(picks[own:][:MAX_SPARES]))


def _ask(
    sentences: Sequence[Sentence], rows: Sequence[int], options: Options, settings: Settings
) -> Proposal:
    material = prompt.material(sentences, rows, options)
    text = chat.ask(prompt.instructions(options), material, prompt.schema(rows), settings)
    try:
        answer = prompt.Answer.model_validate_json(text[text.index("{") : text.rindex("}") + 1])
    except ValueError as error:
        raise chat.failed("did not answer with sentence numbers") from error

    def picks(passages: Iterable[prompt.Passage]) -> tuple[Pick, ...]:
        real = (p for p in passages if rows[0] < p.first <= p.last <= rows[-1] + 1)
        return tuple(_pick(passage, sentences) for passage in real)

    return Proposal(picks(answer.clips)[:MAX_CLIPS], picks(answer.spares)[:MAX_SPARES])


def _pick(passage: prompt.Passage, sentences: Sequence[Sentence]) -> Pick:
    """A trim that would leave nothing of its sentence is ignored."""
    first, last = (len(sentences[number - 1].words) for number in (passage.first, passage.last))
    skip = passage.skip if 0 <= passage.skip < first else 0
    left = last - skip * (passage.first == passage.last)
    drop = passage.drop if 0 <= passage.drop < left else 0
    rows = (passage.first - 1, passage.last)
    return Pick(rows, passage.role == "intro", skip, drop, suggested=True)
