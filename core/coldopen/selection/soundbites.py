"""Choosing among an episode's different soundbites."""

from dataclasses import replace

from coldopen.edit_list import EditList
from coldopen.errors import BadInputError


def choose_soundbite(edit: EditList, number: int) -> EditList:
    """The soundbite of that rank, from 1. The others become the runners-up, best first."""
    if number == 1:
        return edit
    if number > len(edit.runners_up) + 1:
        raise BadInputError(
            f"There is no soundbite {number}: at this length the episode has "
            f"{len(edit.runners_up) + 1}."
        )
    others = [*edit.clips, *edit.runners_up]
    chosen = others.pop(len(edit.clips) + number - 2)
    return replace(edit, clips=(chosen,), runners_up=tuple(others))
