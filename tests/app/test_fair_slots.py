import asyncio

import pytest

from coldopen_app.fair_slots import FairSlots, Limits
from coldopen_app.problems import HttpProblem


def test_clients_take_turns_within_their_shares():
    async def scenario():
        slots = FairSlots(Limits(slots=2, share=1, waiting=3))
        names = ["a1", "a2", "a3", "a4", "b1", "b2", "c1"]
        tickets = {name: slots.join(name[0]) for name in names}
        with pytest.raises(HttpProblem) as refusal:
            slots.join("a")
        assert refusal.value.status_code == 429

        def after(name):
            slots.leave(name[0], tickets.pop(name))
            return [name for name, ticket in tickets.items() if ticket.done()]

        assert after("a2") == ["a1", "b1"]  # It gave up waiting.
        assert after("a1") == ["a3", "b1"]
        assert after("a3") == ["b1", "c1"]
        assert after("b1") == ["b2", "c1"]
        assert after("b2") == ["a4", "c1"]

    asyncio.run(scenario())
