"""From an analysis to an edit list: the clips, the reason for each, and what to check."""

from collections.abc import Callable
from dataclasses import replace
from statistics import fmean

from coldopen.analysis import YES, Analysis
from coldopen.columns import Columns, Flags
from coldopen.edit_list import Clip, EditList, clip_of_words, first_words
from coldopen.errors import ModelUnavailableError, NoSpeechError
from coldopen.options import Options
from coldopen.selection.config import DEFAULT, SelectionConfig
from coldopen.selection.constraints import Constraints
from coldopen.selection.critic import Critic
from coldopen.selection.exclusions import NOTHING, Avoid
from coldopen.selection.proposal import Proposal, follow
from coldopen.selection.review import doubts
from coldopen.selection.soundbites import choose_soundbite
from coldopen.selection.strategies import Choice, Chooser, Pick, length_range, top_k
from coldopen.styles import Style

# Cuts a trailer from the sentences that it may use, and gives what the check makes of it.
# Both may raise ModelUnavailableError.
Editor = Callable[[Flags, Callable[[Proposal], Choice]], Choice]

_WEAK = 0.1


def select(
    analysis: Analysis,
    options: Options,
    critic: Critic | None = None,
    editor: Editor | None = None,
    avoid: Avoid = NOTHING,
    config: SelectionConfig = DEFAULT,
) -> EditList:
    """With no critic the sentences' own scores choose, which is quick and worse."""
    columns, method, warnings = Columns(analysis.sentences), analysis.method, []
    constraints = Constraints(columns, analysis.language, avoid, config)
    if options.top_k:
        usable = constraints.harmless if constraints.harmless.any() else constraints.allowed
        choice = top_k(columns, options.style, options.top_k, usable)
        method = f"{method}, top-k"
    else:
        levels, edited = constraints.relaxation_levels(options.style is Style.INTRO), None
        if editor and levels[1].any():  # It knows which greeting is worth having.
            try:
                edited = _edited(editor, columns, levels[1], options, config)
                method = f"language model, checked by {method}"
            except ModelUnavailableError as error:
                warnings.append(str(error))
        choice = (
            edited or Chooser(columns, analysis.language, options, levels, critic, config).best()
        )
    if not constraints.allowed.any():
        raise NoSpeechError("Every sentence of this episode holds a blocked phrase.")
    if not choice.picks:
        raise NoSpeechError("No sentence in this file is short enough for a trailer.")
    choice = choose_soundbite(
        choice, options.soundbite, columns, critic if choice.verdict else None
    )

    edit = EditList(
        clips=tuple(_clip(analysis, pick) for pick in choice.picks),
        runners_up=tuple(_clip(analysis, pick) for pick in choice.runners_up),
        method=method,
    )
    review = list(
        doubts(edit.clips, columns, analysis.language, options.style, choice.verdict, config)
    )
    if not options.top_k and edit.duration < 0.9 * options.seconds:
        review.append("The trailer is short.")
        warnings.append(
            f"The trailer is shorter than the {options.seconds:g} s asked for, because the "
            f"episode has only about {edit.duration:.0f} s of speech that fits it."
        )
    return replace(edit, warnings=tuple(warnings), review=tuple(review))


def _edited(
    editor: Editor, columns: Columns, usable: Flags, options: Options, config: SelectionConfig
) -> Choice:
    wanted, continuous = length_range(options.seconds, config), options.style is Style.SOUNDBITE

    def check(proposal: Proposal) -> Choice:
        if choice := follow(proposal, columns, usable, wanted, continuous):
            return choice
        raise ModelUnavailableError(
            "The language model's cut did not fit, so the local model chose."
        )

    return editor(usable, check)


def _clip(analysis: Analysis, pick: Pick) -> Clip:
    (first, stop), firsts = pick.sentences, first_words(analysis)
    sentences = analysis.sentences[first:stop]

    def mean(name: str) -> float:
        scores = [getattr(sentence.scores, name) for sentence in sentences]
        return fmean(scores, [len(sentence.words) for sentence in sentences])

    score = mean("overview" if pick.is_lead else "hook")
    if pick.suggested:
        role = "the episode's introduction" if pick.is_lead else "a strong moment"
        reason = f"The language model chose it as {role}."
    elif score < _WEAK:
        reason = "The best available, though not a strong moment."
    elif pick.is_lead:
        reason = "Says what the episode is about."
    elif mean("story") >= YES:
        reason = "A strong moment: part of a story."
    elif mean("centrality") >= YES:
        reason = "A strong moment on the episode's main subject."
    else:
        reason = "A strong moment: a striking remark."
    words = (firsts[first] + pick.skipped, firsts[stop] - pick.dropped)
    return clip_of_words(analysis, words, reason, score)
