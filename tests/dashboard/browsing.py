"""What the dashboard's tests do in a page."""

from playwright.sync_api import expect

from service.servers import until

MARKUP = '<img src=x onerror="alert(1)"> &amp; </p>'
SAMPLE_SECONDS = 189


def visit(page, client, path=""):
    """Signs in with the client's key, and opens a page or an API path's page."""
    answer = page.request.post("/session", headers={"Authorization": f"Bearer {client.key}"})
    assert answer.ok
    page.goto(f"/#/{path.removeprefix('/v1/')}")
    expect(page.get_by_role("heading", level=1)).to_be_visible()


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def region(page, name):
    return page.get_by_role("region", name=name, exact=True)


def heard(page, address):
    """Waits for audio from this address to be playing, and gives its position."""
    script = """(audio, address) => audio.currentSrc.includes(address) && !audio.paused
        && !audio.seeking && audio.readyState > 2 && [audio.currentTime]"""
    return until(lambda: page.locator("audio").evaluate(script, address), address)[0]


def overflow(page):
    """The pixels by which the page is wider than its window."""
    return page.locator("html").evaluate("root => root.scrollWidth - root.clientWidth")


def clips(page):
    """The words that each clip keeps."""
    script = """clips => clips.map(clip => [...clip.querySelectorAll("[data-word]:not(.struck)")]
        .map(word => word.textContent).join("").trim())"""
    return page.locator(".clip").evaluate_all(script)


def word(within, number):
    return within.locator(f'[data-word="{number}"]')


def save(page):
    button(page, "Save").click()
    expect(region(page, "Unsaved edit")).to_be_hidden()
