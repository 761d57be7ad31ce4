import asyncio

import pytest

from coldopen_app import admission


class Requests:
    """Each stays in the app until it is cancelled."""

    def __init__(self):
        self.started, self.tasks = [], []
        self._gate = admission.Admission(self._app, lambda connection: connection["key"])

    async def _app(self, scope, receive, send):
        self.started.append(scope)
        await asyncio.Future()

    async def after(self, *keys):
        scopes = [{"type": "http", "key": key} for key in keys]
        self.tasks += [asyncio.create_task(self._gate(scope, None, None)) for scope in scopes]
        for _ in range(300):
            await asyncio.sleep(0)
        return sorted(scope["key"] for scope in self.started)


@pytest.mark.parametrize(("head_start", "at_once"), [(3600, 1), (0, admission.AT_ONCE)])
def test_a_burst_holds_up_no_other_key(monkeypatch, head_start, at_once):
    monkeypatch.setattr(admission, "HEAD_START_SECONDS", head_start)

    async def scenario():
        requests, first = Requests(), ["", "", *"a" * at_once, "b"]
        assert await requests.after(*"a" * 50, "b", "", "") == first
        requests.tasks[20].cancel()  # It held nothing, so it frees nothing.
        assert await requests.after() == first
        admission.end_turn(requests.started[0])
        if head_start:  # The next of the burst lets the lone ones end first.
            assert await requests.after() == first
        for task in requests.tasks[0], *requests.tasks[50:]:
            task.cancel()
        assert await requests.after() == sorted([*first, "a"])

    asyncio.run(scenario())
