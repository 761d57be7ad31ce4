import time

from playwright.sync_api import expect

from coldopen.service.db import tables
from dashboard.browsing import MARKUP, button, heard, overflow, region, visit
from service import feeds


def write_feed(host, count):
    items = (feeds.item(number, f"{host.url}/audio.mp3") for number in range(100, 100 + count))
    (host.folder / "feed.xml").write_bytes(feeds.document(items, MARKUP))
    return f"{host.url}/feed.xml"


def test_the_empty_state_offers_the_sample_whose_progress_is_shown(page, site, client):
    visit(page, client)
    with site.holding("transcribe"):
        button(page, "Try the sample episode").click()
        expect(page.locator("[aria-current=step]")).to_contain_text("Transcribing")
        button(page, "Cancel").click()
        expect(page.get_by_role("heading", name="Cancelled")).to_be_visible()
    button(page, "Delete").click()
    button(page, "Delete the episode").click()
    expect(page.get_by_text("Make your first trailer")).to_be_visible()


def test_a_dropped_file_becomes_a_trailer_that_plays(page, client, files):
    visit(page, client, "add")
    page.get_by_label("Seconds").fill("30")
    page.get_by_label("Style").select_option("highlights")
    page.get_by_label("Drop episodes here").set_input_files(files["transcript"])
    expect(page.get_by_text("Choose a transcript together with its one episode.")).to_be_visible()

    zone, mouse = page.locator(".drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, files.values())], "dragOperationsMask": 1}
    for step in ("dragEnter", "dragOver", "drop"):
        event = {"type": step, "x": zone["x"] + 50, "y": zone["y"] + 50, "data": data}
        mouse.send("Input.dispatchDragEvent", event)
    button(page, "Play the trailer").click()
    heard(page, "trailer.mp3")
    path = "/v1/" + page.url.split("#/")[1]
    options = client.get(path).json()["options"]
    assert (options["seconds"], options["style"]) == (30, "highlights")

    assert client.request("DELETE", path).ok
    page.evaluate("document.dispatchEvent(new Event('visibilitychange'))")
    expect(page.get_by_text("This page cannot be shown")).to_be_visible()


def test_a_failure_names_its_cause_and_is_retried_in_bulk(page, site, client, host):
    visit(page, client, "add?from=url")
    page.get_by_label("The audio’s address").fill(f"{host.url}/late.mp3")
    page.get_by_label("Language").fill("no such language")
    button(page, "Make the trailer").click()
    expect(page.locator("form").get_by_role("alert")).to_contain_text("language")
    page.get_by_label("Language").clear()
    button(page, "Make the trailer").click()
    expect(page.get_by_role("heading", name="Download refused")).to_be_visible()

    (host.folder / "late.mp3").write_text("Not audio.")
    page.get_by_role("link", name="Operations").click()
    expect(page.get_by_text("need a key with the admin scope")).to_be_visible()
    expect(region(page, "Failures")).to_contain_text("Download refused1 episode")
    button(page, "Retry all").click()
    page.get_by_role("link", name="Unreadable file").click()
    expect(page.locator(".rows li")).to_contain_text("late.mp3")


def test_an_operator_sees_the_queue_workers_and_charts(page, site, finished):
    visit(page, site.operator, "operations?hours=1")
    expect(region(page, "Workers").get_by_role("row").nth(1)).to_contain_text("CPU")
    expect(region(page, "Queue")).to_contain_text("Backlog")
    for name in ("Throughput", "Time by stage"):
        expect(region(page, name).locator(".chart-bar i").last).to_be_visible()

    expect(page.get_by_text("Live")).to_be_visible()

    with site.database.begin() as transaction:
        killed = {"name": "gpu-2:7", "device": "cuda", "seen_at": time.time() - 600}
        transaction.execute(tables.workers.insert().values(killed))
    expect(region(page, "Workers")).to_contain_text("gpu-2:7Lost")
    expect(page.get_by_text("1 worker lost")).to_be_visible()
    expect(page.get_by_text("Live")).to_be_hidden()

    page.context.set_offline(True)
    button(page, "Week").click()
    expect(page.get_by_role("alert")).to_contain_text("The server cannot be reached.")
    page.context.set_offline(False)
    button(page, "Day").click()
    expect(page.get_by_role("alert")).to_have_text("")


def test_a_feed_is_sized_imported_steered_and_deleted(page, site, client, host, sample):
    (host.folder / "audio.mp3").symlink_to(sample)
    visit(page, client, "add?from=feed")
    page.get_by_label("The feed’s address").fill(write_feed(host, 7))
    button(page, "Check the feed").click()
    expect(page.locator(".dry-run")).to_contain_text("3.5 h")
    assert client.get("/v1/shows").json()["shows"] == []

    with site.holding("transcribe"):
        button(page, "Only the newest 5").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
        backfill = region(page, "Back-fill")
        expect(backfill).to_contain_text("2 cancelled")
        for step, state in (("Pause", "Paused"), ("Resume", "Back-filling")):
            button(backfill, step).click()
            expect(backfill).to_contain_text(state)

        page.get_by_label("Blocked phrases").fill("promo code\n\n <b> ")
        [show] = client.get("/v1/shows").json()["shows"]
        client.request("PATCH", f"/v1/shows/{show['id']}", json={"opted_out": True})  # Elsewhere.
        button(page, "Save settings").click()
        expect(page.get_by_text("Settings saved.")).to_be_visible()
        [show] = client.get("/v1/shows").json()["shows"]
        assert show["blocked_phrases"] == ["promo code", "<b>"] and show["opted_out"]
        expect(page.get_by_label("Preview feed")).to_have_value(show["preview_feed"])
        page.set_viewport_size({"width": 340, "height": 700})
        assert overflow(page) == 0

        button(page, "Delete").click()
        button(page, "Keep it").click()
        assert client.get(f"/v1/shows/{show['id']}").ok
        button(page, "Delete").click()
        button(page, "Delete the show").click()
        expect(page.get_by_text("No shows yet")).to_be_visible()


def test_episodes_are_paged_searched_and_filtered(page, client, host):
    assert client.post("/v1/shows", json={"feed_url": write_feed(host, 60), "paused": True}).ok
    visit(page, client)
    rows = page.locator(".rows li")
    expect(rows).to_have_count(50)
    page.get_by_role("link", name="Next page").click()
    expect(rows).to_have_count(10)

    page.get_by_role("searchbox").fill("142 épisode")
    expect(rows).to_have_count(1)
    page.reload()
    expect(rows.get_by_role("link")).to_have_text("Episode 142")
    expect(rows).to_contain_text(MARKUP)
    button(page, "Failed").click()
    expect(page.get_by_text("No episodes match")).to_be_visible()
