"""Times the dashboard in Chromium with a four-hour episode among 100,000, for docs/dashboard.md.

Usage: python benchmarks/dashboard.py [--editor] [--hours 4]

With --editor, it leaves out the 100,000 and times only the long episode's page.
"""

import argparse
import shutil
import statistics
from collections.abc import Callable
from functools import partial
from itertools import count

from harness import FEED_ITEMS, KEY, SAMPLE, Deployment, age, deployed, feeds, hosting, long_episode
from playwright.sync_api import Page, sync_playwright
from timing import row

EPISODES = 100_000
RUNS = 5
# By the page's own clock, from an action until the frame after its result is there.
STOPWATCH = """async () => {
    const $ = (selector) => document.querySelector(selector), audio = $("audio");
    const frame = () => new Promise(done => requestAnimationFrame(() => setTimeout(done)));
    const type = (text) => Object.assign($("[type=search]"), {value: text})
        .dispatchEvent(new Event("input"));
    const sounding = (name) => audio.currentSrc.includes(name) && !audio.paused
        && !audio.seeking && audio.readyState > 2;
    const began = performance.now(), run = RUN;
    ACTION;
    do {
        await frame();
        if (performance.now() - began > 20000)
            throw new Error(`No result. ${$("#toasts")?.innerText}`);
    } while (!(RESULT));
    await frame();
    return performance.now() - began;
}"""


def stopwatch(page: Page, action: str, result: str, run: int = 0) -> float:
    script = STOPWATCH.replace("ACTION", action).replace("RESULT", result)
    return page.evaluate(script.replace("RUN", str(run)))


def report(page: Page, what: str, action: str, result: str, before: Callable[[], None]) -> None:
    times = []
    for run in range(RUNS):
        before()
        times.append(stopwatch(page, action, result, run))
    row(what, f"{statistics.median(times):,.0f} ms", f"{max(times):,.0f} ms")


def fill(site: Deployment) -> None:
    client = site.operator
    with hosting(site.folder) as host:
        for number in range(EPISODES // FEED_ITEMS):
            feed = feeds.document(map(feeds.item, range(FEED_ITEMS)), f"Show {number}")
            (site.folder / f"{number}.xml").write_bytes(feed)
            wanted = {"feed_url": f"{host}/{number}.xml", "paused": True}
            show = client.post("/v1/shows", json=wanted).json()
    age(site, show["id"])


def add_long_episode(site: Deployment, catalogue: bool, hours: float) -> str:
    client = site.operator
    client.done(path := client.submit(SAMPLE, language="en"))
    words = client.get(f"{path}/transcript.json").json()["segments"]
    if catalogue:
        fill(site)
    audio, transcript = long_episode(site.folder, words, 3600 * hours)
    path = client.submit({"file": audio.read_bytes(), "transcript": transcript}, language="en")
    client.done(path)
    return path.removeprefix("/v1/")


def leave(page: Page) -> None:
    stopwatch(page, "location.hash = '#/add'", "$('.drop')")


def measure_lists(page: Page) -> None:
    def listing() -> None:
        leave(page)
        stopwatch(page, "location.hash = '#/episodes'", "$('.row-link')")

    for name in ("episodes", "episodes?filter=review", "shows", "operations"):
        opening = f"location.hash = '#/{name}'"
        report(page, f"Open `#/{name}`", opening, "$('.row-link')", partial(leave, page))
    report(page, "Search that finds nothing", "type('zebra')", "$('.empty')", listing)


def measure_editor(page: Page, episode: str) -> None:
    hundredths = count(50, 2)

    def press(part: str, hundredth: object) -> str:
        """In a sentence that far through the episode, whose sound has not been fetched yet."""
        row = f"$(`#said-${{Math.floor(({hundredth}) * {sentences} / 100)}}`).parentNode"
        return f"{row}.querySelector('{part}').click()"

    tick = partial(press, "input")

    def afresh() -> None:
        stopwatch(page, "type(''); audio.pause()", "!$('.filtered')")
        discard = "$('.save-bar').hidden || $('.save-bar .button').click()"
        stopwatch(page, discard, "$('.save-bar').hidden")
        page.wait_for_timeout(300)

    def change() -> None:
        afresh()
        stopwatch(page, tick(next(hundredths)), "true")
        page.wait_for_timeout(500)  # The hand's way to the next button.

    timed, play = partial(report, page), "$('.trailer-player .play').click()"
    opening, drawn = f"location.hash = '#/{episode}'", "$('.wave [d*=v-100]')"
    timed("Open the episode", opening, drawn, partial(leave, page))
    print(sentences := page.locator(".sentence").count(), "sentences")
    late = press("time", "80 + 4 * run")
    timed("Play from a sentence", late, "sounding('audio.wav')", afresh)
    timed("Find in the transcript", "type('blueprint')", "$('.match')", afresh)
    timed("Add a sentence", tick("10 + 3 * run"), "!$('.save-bar').hidden", afresh)
    at_once = f"{tick('30 + 3 * run')}; {play}"
    timed("Add a sentence and play the draft at once", at_once, "sounding('blob:')", afresh)
    timed("Play the draft, half a second after a change", play, "sounding('blob:')", change)
    timed("Save an edit", "$('.save-bar .primary').click()", "$('.save-bar').hidden", change)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--editor", action="store_true")
    parser.add_argument("--hours", type=float, default=4)
    asked = parser.parse_args()
    with deployed(None, THREADS="") as site, sync_playwright() as playwright:
        site.restart("serve")  # On every core.
        episode = add_long_episode(site, not asked.editor, asked.hours)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=site.base)
        page.request.post("/session", headers={"Authorization": f"Bearer {KEY}"})
        page.goto("/#/add")
        page.get_by_role("heading").click()  # Browsers play nothing before a first gesture.
        if not asked.editor:
            measure_lists(page)
        measure_editor(page, episode)


if __name__ == "__main__":
    main()
