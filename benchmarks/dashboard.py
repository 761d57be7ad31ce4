"""Times the dashboard in Chromium with a four-hour episode among 100,000, for docs/dashboard.md.

Usage: python benchmarks/dashboard.py
"""

import shutil
import statistics
from collections.abc import Callable
from functools import partial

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
    do await frame(); while (!(RESULT));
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


def fill(site: Deployment) -> str:
    client = site.operator
    client.done(path := client.submit(SAMPLE, language="en"))
    words = client.get(f"{path}/transcript.json").json()["segments"]
    with hosting(site.folder) as host:
        for number in range(EPISODES // FEED_ITEMS):
            feed = feeds.document(map(feeds.item, range(FEED_ITEMS)), f"Show {number}")
            (site.folder / f"{number}.xml").write_bytes(feed)
            wanted = {"feed_url": f"{host}/{number}.xml", "paused": True}
            show = client.post("/v1/shows", json=wanted).json()
    age(site, show["id"])
    audio, transcript = long_episode(site.folder, words)
    path = client.submit({"file": audio.read_bytes(), "transcript": transcript}, language="en")
    client.done(path)
    return path.removeprefix("/v1/")


def measure(page: Page, episode: str) -> None:
    def go(path: str, result: str) -> None:
        stopwatch(page, f"location.hash = '#/{path}'", result)

    def leave() -> None:
        go("add", "$('.drop')")

    def listing() -> None:
        leave()
        go("episodes", "$('.row-link')")

    def tick() -> None:
        stopwatch(page, "$('#said-2000').parentNode.querySelector('input').click()", "true")

    def unfilter() -> None:
        stopwatch(page, "type('')", "!$('.filtered')")

    timed, drawn = partial(report, page), "$('.wave [d*=v-100]')"
    for name in ("episodes", "episodes?filter=review", "shows", "operations"):
        timed(f"Open `#/{name}`", f"location.hash = '#/{name}'", "$('.row-link')", leave)
    timed("Search that finds nothing", "type('zebra')", "$('.empty')", listing)
    timed("Open the episode", f"location.hash = '#/{episode}'", drawn, leave)
    print(page.locator(".sentence").count(), "sentences")
    late = "$(`#said-${3000 + 100 * run}`).click()"
    timed("Play from a sentence", late, "sounding('audio.wav')", unfilter)
    timed("Find in the transcript", "type('blueprint')", "$('.filtered')", unfilter)
    box = "$(`#said-${1000 + run}`).parentNode.querySelector('input').click()"
    timed("Tick a sentence", box, "!$('.save-bar').hidden", unfilter)
    saved = "$('.save-bar').hidden && sounding('trailer.mp3')"
    timed("Save an edit, until it plays", "$('.save-bar .primary').click()", saved, tick)


def main() -> None:
    with deployed(None, THREADS="") as site, sync_playwright() as playwright:
        site.restart("serve")  # On every core.
        episode = fill(site)
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(base_url=site.base)
        page.request.post("/session", headers={"Authorization": f"Bearer {KEY}"})
        page.goto("/#/add")
        page.get_by_role("heading").click()  # Browsers play nothing before a first gesture.
        measure(page, episode)


if __name__ == "__main__":
    main()
