"""Chooses the clips: with the user's language model if there is one and it answers."""

from dataclasses import replace

from coldopen.analysis import Analysis
from coldopen.cache import cached, key
from coldopen.edit_list import EditList
from coldopen.errors import ModelUnavailableError
from coldopen.options import Options
from coldopen.selection.exclusions import NOTHING, Avoid
from coldopen.selection.select import select
from coldopen.selection.suggestions import Suggestions
from coldopen.settings import Settings
from coldopen.storage import Files


def select_passages(
    analysis: Analysis, options: Options, settings: Settings, files: Files, avoid: Avoid = NOTHING
) -> EditList:
    if not settings.llm_url or options.top_k:
        return select(analysis, options, avoid=avoid)
    from coldopen_models.llm import suggest

    texts = [sentence.text for sentence in analysis.sentences]
    name = f"suggestions-{key(texts, settings.llm_url, settings.llm_model)}.json"
    try:
        suggestions = cached(files, name, Suggestions, lambda: suggest(texts, settings))
    except ModelUnavailableError as error:
        edit = select(analysis, options, avoid=avoid)
        return replace(edit, warnings=(*edit.warnings, str(error)))
    return select(analysis, options, suggestions, avoid)
