"""Getting a trailer ready to post: video, music, soundbites and an editor's files."""

import zipfile

import pytest
from playwright.sync_api import expect

import recordings
from dashboard.browsing import button, heard, overflow, visit
from service import feeds


@pytest.fixture
def sting(tmp_path):
    return recordings.write(tmp_path / "<b>sting.wav", recordings.tone(1))


def upload(page, within, path):
    with page.expect_file_chooser() as chooser:
        button(within, "Upload a file as the opening sting").click()
    chooser.value.set_files(path)
    expect(within.get_by_role("combobox", name="Opening sting")).not_to_have_value("")


def saved(page, link):
    with page.expect_download() as download:
        link.click()
    return download.value


def test_from_an_edit_to_its_music_video_and_parts(page, client, files, sting):
    path = client.submit(
        {name: (p.name, p.read_bytes()) for name, p in files.items()}, title="Flood"
    )
    client.done(path)
    assert client.request("PUT", f"{path}/edit", json={"clips": [{"start": 40, "end": 41}]}).ok
    page.set_viewport_size({"width": 390, "height": 800})
    visit(page, client, path)
    button(page, "Video and more").click()
    dialog = page.get_by_role("dialog")

    button(dialog, "Music").click()
    delete = button(dialog, "Delete the sound chosen as the opening sting")
    expect(delete).to_be_disabled()
    upload(page, dialog, sting)
    expect(delete).to_be_enabled()
    button(dialog, "Apply to the trailer").click()
    trailer = client.wait(path, lambda episode: episode["trailer"]["sounds"])["trailer"]

    button(dialog, "Video").click()
    dialog.get_by_role("combobox", name="Shape").select_option("1:1")
    button(dialog, "Make a video").click()
    assert (
        saved(page, dialog.get_by_role("link", name="MP4")).suggested_filename == "Flood - 1x1.mp4"
    )
    expect(dialog.locator("video")).to_have_js_property("videoWidth", 1080)
    seconds = dialog.locator("video").evaluate("video => video.duration")
    assert seconds == pytest.approx(trailer["duration"], abs=0.1)
    assert overflow(page) == 0

    button(dialog, "Files").click()
    parts = saved(page, dialog.get_by_role("link", name="Clips and markers"))
    with zipfile.ZipFile(parts.path()) as archive:
        assert len(archive.namelist()) == 3

    button(dialog, "Soundbites").click()
    dialog.get_by_label("Seconds").fill("20")
    button(dialog, "Find soundbites").click()
    second = dialog.get_by_role("listitem").nth(1)
    button(second, "Play soundbite 2").click()
    position = heard(page, "audio.wav")
    button(second, "Take it").click()
    expect(second.get_by_role("link", name="MP3")).to_be_visible()
    taken = client.get(f"{path}/trailers").json()["trailers"][-1]["trailer"]
    assert taken["clips"][0]["start"] == pytest.approx(position, abs=5)


def test_a_shows_sound_and_videos_are_saved(page, client, host, sting):
    (host.folder / "feed.xml").write_bytes(feeds.document([feeds.item(1)]))
    wanted = {"feed_url": f"{host.url}/feed.xml", "paused": True}
    path = client.post("/v1/shows", json=wanted).headers["Location"]
    visit(page, client, path)
    card = page.get_by_role("group", name="Sound and video")
    upload(page, card, sting)
    card.get_by_role("checkbox", name="9:16").check()
    button(card, "Save sound and video").click()
    assert client.wait(path, lambda show: show["intro"])["videos"] == ["9:16"]
    page.reload()
    expect(card.locator("[name=intro] option:checked")).to_contain_text("sting.wav (1 s)")
    expect(card.get_by_role("checkbox", name="9:16")).to_be_checked()
