import asyncio
from types import SimpleNamespace

import pytest

from coldopen_app import admission


@pytest.mark.parametrize(("head_start", "at_once"), [(3600, 1), (0, admission.AT_ONCE)])
def test_a_burst_waits_for_its_own_requests_alone(monkeypatch, head_start, at_once):
    monkeypatch.setattr(admission, "HEAD_START_SECONDS", head_start)

    async def scenario():
        gate, started = admission.Admission(), []

        async def stay(key):
            async with gate.turn(request := SimpleNamespace(state=SimpleNamespace()), key):
                started.append((key, request))
                await asyncio.Future()

        async def keys():
            for _ in range(200):
                await asyncio.sleep(0)
            return sorted(key for key, _ in started)

        tasks = [asyncio.create_task(stay(key)) for key in "a" * 50 + "b"]
        assert await keys() == ["a"] * at_once + ["b"]
        tasks[20].cancel()  # It held nothing, so it frees nothing.
        assert await keys() == ["a"] * at_once + ["b"]
        admission.end_turn(started[0][1])
        tasks[0].cancel()
        assert await keys() == ["a"] * (at_once + 1) + ["b"]

    asyncio.run(scenario())
