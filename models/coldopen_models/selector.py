"""Chooses the clips: with the user's language model if there is one, and else with the critic."""

from collections.abc import Callable

import numpy as np

from coldopen.analysis import Analysis
from coldopen.cache import key
from coldopen.columns import Flags
from coldopen.edit_list import EditList
from coldopen.options import Options
from coldopen.progress import Progress, silent
from coldopen.selection.exclusions import NOTHING, Avoid
from coldopen.selection.proposal import Proposal
from coldopen.selection.select import select
from coldopen.selection.strategies import Choice
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.analyser import Analyser
from coldopen_models.critic import BertSumCritic


def select_passages(
    analysis: Analysis,
    options: Options,
    analyser: Analyser,
    settings: Settings,
    files: Files,
    avoid: Avoid = NOTHING,
    progress: Progress = silent,
) -> EditList:
    options = options.model_copy(update={"title": options.title or analysis.title})

    def ask(usable: Flags, check: Callable[[Proposal], Choice]) -> Choice:
        from coldopen_models.llm import editor, prompt

        rows = np.flatnonzero(usable).tolist()
        request = prompt.instructions(options), prompt.material(analysis.sentences, rows, options)
        name = f"proposal-{key(request, settings.llm_url, settings.llm_model)}.json"
        if kept := files.load(name, Proposal):
            return check(kept)
        proposal = editor.cut(analysis.sentences, rows, options, settings)
        choice = check(proposal)  # An answer that fails is not kept, so a retry asks again.
        files.save(name, proposal)
        return choice

    critic = BertSumCritic(
        lambda: analyser.critic(analysis.language, progress),
        options.title or "",
        files.under(f"critic-{analyser.critic_identity(analysis.language)}"),
    )
    return select(analysis, options, critic, ask if settings.llm_url else None, avoid)
