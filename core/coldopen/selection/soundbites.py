"""Choosing among an episode's different soundbites."""

from coldopen.columns import Columns
from coldopen.errors import BadInputError
from coldopen.selection.candidates import clip_texts
from coldopen.selection.critic import Critic
from coldopen.selection.strategies import Choice


def choose_soundbite(
    choice: Choice, number: int, columns: Columns, critic: Critic | None
) -> Choice:
    """The soundbite of that rank, from 1. The others become the runners-up, best first."""
    if number == 1:
        return choice
    if number > len(choice.runners_up) + 1:
        raise BadInputError(
            f"There is no soundbite {number}: at this length the episode has "
            f"{len(choice.runners_up) + 1}."
        )
    others = [*choice.picks, *choice.runners_up]
    pick = others.pop(len(choice.picks) + number - 2)
    texts = clip_texts(columns, pick.sentences, pick.skipped)
    return Choice((pick,), tuple(others), critic.judge([[texts]])[0] if critic else None)
