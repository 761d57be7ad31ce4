import html
import shutil
import time

from playwright.sync_api import expect

import recordings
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


def test_a_dropped_folder_becomes_a_trailer_that_plays(page, client, files, tmp_path):
    for file in files.values():
        shutil.copy(file, tmp_path)
    (tmp_path / "cover.jpg").write_text("Not an episode.")
    visit(page, client, "add")
    page.get_by_label("Seconds").fill("30")
    page.get_by_label("Style").select_option("highlights")
    button(page, "RSS feed").click()
    expect(page.get_by_label("Seconds")).to_have_value("30")
    button(page, "Upload files").click()
    page.get_by_label("Drop episodes here").set_input_files(files["transcript"])
    expect(page.get_by_text("Choose a transcript together with its episode.")).to_be_visible()

    zone, mouse = page.locator(".drop").bounding_box(), page.context.new_cdp_session(page)
    data = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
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
    page.get_by_label("The audio’s address").fill(f"{host.url}/lost.mp3")
    button(page, "Make the trailer").click()
    expect(page.get_by_role("heading", name="Download refused")).to_be_visible()
    expect(page.get_by_text(f"{host.url}/lost.mp3").last).to_be_visible()
    button(page, "Change the address").click()
    page.get_by_label("The audio’s address").fill(f"{host.url}/late.mp3")
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("late.mp3")
    expect(page.get_by_role("heading", name="Download refused")).to_be_visible()

    (host.folder / "late.mp3").touch()
    page.get_by_role("link", name="Operations").click()
    expect(page.get_by_text("need a key with the admin scope")).to_be_visible()
    expect(region(page, "Failures")).to_contain_text("Download refused1 episode")
    button(page, "Retry all").click()
    page.get_by_role("link", name="Download failed").click()
    expect(page.locator(".rows li")).to_contain_text("late.mp3")


def test_uploads_stay_in_sight_and_are_cancelled_and_retried(page, client):
    held, cue = [], b"WEBVTT\n\n00:00.000 --> 00:02.000\nHello there.\n"
    visit(page, client, "add")
    page.route("**/v1/episodes", lambda route: held.append(route), times=1)
    sent = {"1.mp3": b"a", "12.mp3": b"b", "12.en.vtt": cue, "1.vtt": cue}
    with page.expect_request("**/v1/episodes"):
        page.locator("input[type=file]").set_input_files(
            [
                {"name": name, "mimeType": "text/plain", "buffer": data}
                for name, data in sent.items()
            ]
        )
    page.get_by_role("link", name="Shows").click()
    rows = region(page, "Uploads").get_by_role("listitem")
    expect(rows).to_have_text(["1.mp3With 1.vtt", "12.mp3With 12.en.vttWaiting"])
    button(page, "Cancel 1.mp3").click()
    expect(rows.last).to_contain_text("Added")
    assert len(client.get("/v1/episodes").json()["episodes"]) == 1
    button(rows.first, "Retry").click()
    expect(rows.first.get_by_role("link")).to_be_visible()


def test_a_wrong_transcript_or_language_is_named_and_put_right(page, client, sample, tmp_path):
    clip = recordings.write(tmp_path / "a.mp3", recordings.read(sample)[: 12 * recordings.RATE])
    cue = b"WEBVTT\n\n00:01.000 --> 00:09.000\nNone of this was ever spoken by anybody here.\n"
    path = client.submit({"file": ("a.mp3", clip.read_bytes()), "transcript": ("a.vtt", cue)})
    visit(page, client, path)
    expect(page.get_by_role("heading", name="Transcript does not fit")).to_be_visible()
    button(page, "Transcribe it instead").click()
    expect(region(page, "Trailer")).to_contain_text("welcome")

    visit(page, client, "add")
    page.get_by_label("Language").select_option(
        label="German"
    )  # The tests' model has only English.
    page.locator("input[type=file]").set_input_files(clip)
    expect(page.get_by_role("heading", name="Language not available")).to_be_visible()
    button(page, "Change the language").click()
    page.get_by_role("combobox").select_option(label="English")
    button(page.get_by_role("dialog"), "Retry").click()
    expect(region(page, "Trailer")).to_contain_text("welcome")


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
    expect(page.locator(".dry-run")).to_contain_text("0.1 h")
    assert client.get("/v1/shows").json()["shows"] == []

    with site.holding("transcribe"):
        button(page, "Only the newest 5").click()
        expect(page.get_by_role("heading", level=1)).to_have_text(html.unescape(MARKUP))
        backfill = region(page, "Back-fill")
        expect(backfill).to_contain_text("2 left out")
        for step, state in (("Pause", "Paused"), ("Resume", "Back-filling")):
            button(backfill, step).click()
            expect(backfill).to_contain_text(state)

        page.get_by_label("Vocabulary").fill("Skerry, RNLI ")
        page.get_by_label("Blocked phrases").fill("promo code\n\n <b> ")
        [show] = client.get("/v1/shows").json()["shows"]
        expect(page.get_by_label("Preview feed")).to_have_value(show["preview_feed"])
        client.request("PATCH", f"/v1/shows/{show['id']}", json={"opted_out": True})  # Elsewhere.
        button(page, "Remake trailers").click()
        expect(page.get_by_text("Settings saved.")).to_be_visible()
        [show] = client.get("/v1/shows").json()["shows"]
        assert show["blocked_phrases"] == ["promo code", "<b>"] and show["opted_out"]
        assert show["vocabulary"] == "Skerry, RNLI"
        expect(page.get_by_text("The show has opted out")).to_be_visible()
        for gone in (
            page.get_by_label("Preview feed"),
            button(page, "Check for new episodes"),
            button(page, "Resume"),
        ):
            expect(gone).to_have_count(0)
        page.set_viewport_size({"width": 340, "height": 700})
        page.evaluate("scrollTo(0, 0)")  # A reload keeps the place.
        page.reload()
        expect(page.get_by_role("heading", name="Settings")).to_be_in_viewport()
        assert overflow(page) == 0

        button(page, "Delete").click()
        button(page, "Keep it").click()
        assert client.get(f"/v1/shows/{show['id']}").ok
        button(page, "Delete").click()
        button(page, "Delete the show").click()
        expect(page.get_by_text("No shows yet")).to_be_visible()


def test_an_opml_list_is_sized_and_imported(page, site, client, host):
    listed = host.folder / "shows.opml"
    listed.write_text(feeds.opml(f"{host.url}/gone", write_feed(host, 6)), "utf-16")
    visit(page, client, "add?from=feed")
    page.get_by_label("The feed’s address").fill(f"{host.url}/shows.opml")
    button(page, "Check the feed").click()
    rows = page.locator(".dry-run li")
    expect(rows).to_contain_text(["404", f"{html.unescape(MARKUP)}6 episodes"])
    page.get_by_label("The feed’s address").clear()

    for file, text in (host.folder / "feed.xml", "not an OPML list"), (listed, "of 2 in the list"):
        with page.expect_file_chooser() as chooser:
            button(page, "Choose an OPML file").click()
        chooser.value.set_files(file)
        expect(page.get_by_text(text)).to_be_visible()
    assert client.get("/v1/shows").json()["shows"] == []
    page.get_by_label("Seconds").fill("30")
    button(page, "Only the newest 5 of each").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("Shows")
    [show] = client.get("/v1/shows").json()["shows"]
    assert (show["seconds"], show["left_out"]) == (30, 1)
    client.request("DELETE", f"/v1/shows/{show['id']}")


def test_episodes_are_paged_searched_and_filtered_and_keep_their_place(page, client, host):
    assert client.post("/v1/shows", json={"feed_url": write_feed(host, 100), "paused": True}).ok
    visit(page, client)
    rows = page.locator(".rows li")
    expect(rows).to_have_count(50)
    button(page, "Queued").click()
    expect(page.locator(".listing:not([aria-busy])")).to_contain_text("1–50 of 100")
    page.get_by_role("link", name="Next page").click()
    expect(page.get_by_text("51–100 of 100")).to_be_visible()
    row, address = rows.nth(40).get_by_role("link"), page.url

    def delete():
        button(page, "Delete").click()
        button(page, "Delete the episode").click()

    section = page.get_by_role("navigation").get_by_role("link", name="Episodes")
    for way_back in (page.go_back, section.click, page.locator("a.back").click, delete):
        row.click()
        expect(button(page, "Delete")).to_be_visible()
        if way_back == section.click:
            page.reload()
        way_back()
        expect(row).to_be_in_viewport()
        assert page.url == address
    page.reload()
    expect(row).to_be_in_viewport()
    page.get_by_role("link", name="Previous page").click()
    expect(page.get_by_text("1–50 of 99")).to_be_visible()

    page.get_by_role("searchbox").fill("142 épisode")
    expect(rows).to_have_count(1)
    page.reload()
    expect(rows.get_by_role("link")).to_have_text("Episode 142")
    expect(rows).to_contain_text(html.unescape(MARKUP))
    button(page, "Failed").click()
    expect(page.get_by_text("No episodes match")).to_be_visible()


def test_a_show_with_withdrawn_trailers_or_failed_remakes_is_not_green(page, site, client, host):
    wanted = {"feed_url": write_feed(host, 3), "newest": 0}
    path = client.post("/v1/shows", json=wanted).headers["Location"]
    made = client.get("/v1/episodes").json()["episodes"][0]["id"]
    jobs, said = tables.jobs, {"clips": [{"text": "Use the promo code."}]}
    with site.database.begin() as transaction:
        done = jobs.update().where(jobs.c.episode_id == made).returning(jobs)
        job = transaction.execute(done.values(status="done", result=said)).one()._asdict()
    visit(page, client, path)
    backfill = region(page, "Back-fill")
    for text in "Up to date", "1 of 1 ready", "2 left out":
        expect(backfill).to_contain_text(text)

    page.get_by_label("Blocked phrases").fill("promo code")
    button(page, "Save settings").click()
    expect(backfill.locator(".badge")).to_have_text("1 withdrawn")
    with site.database.begin() as transaction:
        remake = {"id": "r", "token": "r", "main": False, "remake": True, "result": None}
        transaction.execute(jobs.insert().values(job | remake | {"status": "failed"}))
    page.reload()
    expect(backfill.locator(".badge")).to_have_text("1 failed")
    page.get_by_role("link", name="1 remake failed.").click()
    expect(page.locator(".rows li")).to_have_count(1)
    client.request("DELETE", path)
