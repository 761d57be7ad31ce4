"""The editor's main path in an ordinary Firefox, which Playwright cannot drive.

Marionette is Firefox's own protocol: WebDriver's commands as JSON, each after its length.
"""

import json
import socket
import subprocess
from itertools import takewhile

import pytest

from dashboard.conftest import PATIENCE_MILLISECONDS, installed
from service.servers import free_port, listening, until

ENTER, RIGHT = "\ue007", "\ue014"
NOTE_LENGTH = """document.addEventListener("durationchange", ({ target: { src, duration } }) => {
  if (src.startsWith("blob:") && duration > 3) document.body.dataset.heard = duration;
}, true)"""


class Firefox:
    def __init__(self, stream):
        self._stream = stream
        self._read()
        self.send("NewSession", timeouts={"implicit": PATIENCE_MILLISECONDS})
        self.send("SetWindowRect", width=1280, height=1600)  # A drag cannot leave the window.

    def _read(self):
        digits = takewhile(bytes.isdigit, iter(lambda: self._stream.read(1), b""))
        return json.loads(self._stream.read(int(b"".join(digits))))

    def send(self, command, **parameters):
        body = json.dumps([0, 0, f"WebDriver:{command}", parameters]).encode()
        self._stream.write(b"%d:%b" % (len(body), body))
        self._stream.flush()
        _, _, error, result = self._read()
        assert not error, error["message"]
        return result and result.get("value")

    def find(self, selector):
        using = "xpath" if selector.startswith("//") else "css selector"
        return self.send("FindElement", using=using, value=selector)

    def act(self, command, selector, **parameters):
        [element] = self.find(selector).values()
        self.send(command, id=element, **parameters)

    def press(self, name):
        self.act("ElementClick", f'//button[.="{name}" or @aria-label="{name}"]')

    def drag(self, start, end):
        first, last = (
            {"type": "pointerMove", "origin": self.find(s), "x": 0, "y": -2} for s in (start, end)
        )
        steps = [
            first,
            {"type": "pointerDown", "button": 0},
            last,
            {"type": "pointerUp", "button": 0},
        ]
        self.send("PerformActions", actions=[{"type": "pointer", "id": "mouse", "actions": steps}])

    def value(self, script):
        return self.send("ExecuteScript", script=f"return {script}", args=[])


@pytest.fixture
def firefox(tmp_path):
    port = free_port()
    # Firefox would otherwise call its maker's servers as it starts.
    prefs = {"marionette.port": port, "network.dns.forceResolve": "127.0.0.1"}
    lines = (f'user_pref("{name}", {json.dumps(value)});' for name, value in prefs.items())
    (tmp_path / "user.js").write_text("\n".join(lines))
    options = ["--headless", "--marionette", "--profile", tmp_path]
    with subprocess.Popen([installed("firefox"), *options], stderr=subprocess.DEVNULL) as process:
        try:
            until(lambda: listening(port), "Firefox")
            with (
                socket.create_connection(("127.0.0.1", port)) as line,
                line.makefile("rwb") as stream,
            ):
                yield Firefox(stream)
        finally:
            process.kill()


def test_words_are_added_moved_struck_nudged_heard_and_saved(firefox, site, finished, edited):
    (client, path), before = finished, edited("/edit")
    firefox.send("Navigate", url=f"{site.base}/#/{path.removeprefix('/v1/')}")
    firefox.act("ElementSendKeys", "input", text=client.key + ENTER)
    firefox.drag('.sentences [data-word="2"]', '.sentences [data-word="9"]')
    firefox.press("Add to the trailer")
    firefox.drag(".clip:last-child .grip", ".clip .grip")
    firefox.act("ElementClick", '.clip [data-word="4"]')
    firefox.press("Strike")
    firefox.press("Move the cuts of clip 1")
    firefox.act("ElementSendKeys", "input[aria-label=End]", text=RIGHT * 3)
    firefox.press("Done")
    # Only its length is sure: with no sound card, playing fails as soon as the draft has loaded.
    firefox.value(NOTE_LENGTH)
    firefox.press("Play the draft")
    heard = float(until(lambda: firefox.value("document.body.dataset.heard"), "the draft"))
    firefox.press("Save")
    after = client.wait(f"{path}/edit", lambda edit: edit["version"] != before["version"])
    said = [clip["text"] for clip in after["clips"]]
    assert said[:2] == ["welcome to", "Wonders. This is a sample"] and len(said) == 5
    assert after["trailer"]["duration"] == pytest.approx(heard, abs=1.5)
