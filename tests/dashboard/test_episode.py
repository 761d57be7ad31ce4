import re

import pytest
from playwright.sync_api import expect

from dashboard.browsing import MARKUP, button, clips, heard, overflow, region, save, visit, word


def test_markup_in_the_title_and_the_transcript_stays_text(page, episode):
    expect(page.get_by_role("heading", level=1)).to_have_text(MARKUP)
    expect(page).to_have_title(f"{MARKUP} · Coldopen")
    said = [sentence["text"] for sentence in episode("/analysis")["sentences"]]
    assert any("<img" in text for text in said)
    assert [text.strip() for text in page.locator(".sentence p").all_text_contents()] == said
    expect(page.locator("main img")).to_have_count(0)


def test_a_click_on_a_sentences_time_or_the_timeline_plays_from_there(page, episode):
    analysis = episode("/analysis")
    page.set_viewport_size({"width": 1280, "height": 1400})
    page.locator(".sentence time").nth(20).click()
    assert heard(page, "audio.wav") == pytest.approx(analysis["sentences"][20]["start"], abs=5)

    timeline = page.get_by_role("slider", name="Place in the episode")
    timeline.click(position={"x": timeline.bounding_box()["width"] * 0.85, "y": 70})
    assert heard(page, "audio.wav") == pytest.approx(analysis["duration"] * 0.85, abs=5)
    expect(page.locator(".sentence[aria-current]")).to_be_in_viewport()
    expect(timeline.locator(".number")).to_have_count(3)
    heights = re.findall(r"v-(\d+)", timeline.locator(".wave path.accent").get_attribute("d"))
    assert len(set(heights)) > 10


def test_stories_ads_and_the_arc_are_those_of_the_analysis(page, episode):
    analysis = episode("/analysis")
    for kind in ("chapters", "ads", "stories"):
        button(page, f"{kind.capitalize()} {len(analysis[kind])}").click()
        expect(region(page, "Contents").get_by_role("listitem")).to_have_count(len(analysis[kind]))
    button(page, "Play Story 1").click()
    assert heard(page, "audio.wav") == pytest.approx(analysis["stories"][0]["start"], abs=5)
    with page.expect_download() as story:
        page.get_by_role("link", name="Download Story 1").click()
    assert story.value.path().read_bytes().startswith(b"ID3")
    assert "alert(1)" in story.value.suggested_filename  # The title, and not the id.

    narrative = region(page, "Narrative")
    expect(narrative).to_be_hidden()
    for folded in page.locator("summary").all():
        folded.click()
    expect(narrative).to_contain_text(f"Narrativity{int(analysis['narrativity'] * 100 + 0.5)}%")
    expect(narrative.get_by_role("figure")).to_have_count(3)
    expect(page.get_by_label("Scenes").get_by_role("listitem")).to_have_count(
        len(analysis["scenes"])
    )


def test_a_phrase_is_found_whatever_its_punctuation_and_across_sentences(page, episode):
    page.keyboard.press("/")
    page.keyboard.type("PAÏNTED")
    expect(page.locator(".match:visible")).to_have_text(["painted", "painted"])
    for phrase, marked in (
        ("the story though", "The story, though,"),
        ("joke the wave", "joke. The wave"),
    ):
        page.get_by_role("searchbox").fill(phrase)
        expect(page.locator(".match:visible")).to_have_text(marked.split())
    expect(page.locator(".sentence:visible")).to_have_count(2)


def test_every_download_and_address_on_offer_works(page, episode):
    button(page, "Download").click()
    links = page.get_by_role("dialog").get_by_role("link")
    named = dict(links.evaluate_all("links => links.map(link => [link.download, link.href])"))
    assert len(named) == links.count() > 10
    assert [address for address in named.values() if not page.request.get(address).ok] == []
    page.keyboard.press("Escape")

    button(page, "Share").click()
    trailer = episode()["trailer"]
    expect(page.get_by_label("Address of the MP3")).to_have_value(trailer["url"])
    assert f'src="{trailer["embed_url"]}"' in page.get_by_label("Player for").input_value()
    assert page.get_by_label("Soundbite tags").input_value().startswith("<podcast:soundbite")

    page.goto(trailer["embed_url"])
    page.get_by_role("heading").click()
    page.locator("audio").evaluate("audio => audio.play()")
    expect(page.locator("#caption")).to_contain_text(trailer["clips"][0]["text"][:15])
    assert page.locator("body").evaluate("body => body.scrollHeight") <= 152
    assert page.goto("/embed/deleted").status == 404
    expect(page.get_by_role("heading")).to_have_text("This trailer is no longer available")


def test_trailers_are_added_edited_shared_and_removed(page, episode):
    own = clips(page)
    button(page, "Add a trailer").click()
    page.get_by_label("Style").select_option("soundbite")
    button(page, "Make it").click()
    expect(button(page, "Soundbite, 30 s")).to_have_attribute("aria-pressed", "true")
    expect(page.locator(".clip")).to_have_count(1)
    page.locator(".clip [data-word]").nth(5).click()
    button(page, "End here").click()
    save(page)
    page.reload()
    button(page, "Share").click()
    added = episode("/trailers")["trailers"][-1]["trailer"]
    expect(page.get_by_label("Address of the MP3")).to_have_value(added["url"])
    assert clips(page) == [added["clips"][0]["text"]] and len(clips(page)[0].split()) == 6
    page.keyboard.press("Escape")
    button(page, "Remove this one").click()
    button(page, "Remove the trailer").click()
    expect(page.locator(".clip")).to_have_count(3)
    assert clips(page) == own


def test_words_chapters_ads_and_the_title_are_corrected(page, client, files):
    path = client.submit({name: (file.name, file.read_bytes()) for name, file in files.items()})
    client.done(path)
    visit(page, client, path)

    def submit(**fields):
        for label, value in fields.items():
            page.get_by_role("dialog").get_by_label(label.replace("_", " ")).fill(value)
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_be_hidden()

    page.locator(".clip [data-word]").nth(1).click()
    button(page, "Correct").click()
    submit(What_is_said="<b>treacle")
    assert "<b>treacle" in clips(page)[0]
    expect(region(page, "Contents")).to_contain_text("<b>treacle")
    assert "<b>treacle" in client.get(path).json()["trailer"]["clips"][0]["text"]

    word(region(page, "Contents"), 1).click()
    button(page, "Mark as ad").click()
    expect(button(page, "Not an ad")).to_be_visible()
    assert "Hello" not in client.get(f"{path}/transcript.txt?promos=false").text
    page.get_by_role("button", name="Ads").click()
    button(page, "Correct Ad or plug 1").click()
    submit(Ends_at="0:06.5")
    assert "This is a sample" not in client.get(f"{path}/transcript.txt?promos=false").text

    page.get_by_role("button", name="Chapters").click()
    region(page, "Contents").get_by_role("button", name=re.compile("^Correct")).first.click()
    submit(Starts_at="0:02", Title="Welcome")
    assert client.get(f"{path}/chapters.json").json()["chapters"][0] == {
        "startTime": 2,
        "title": "Welcome",
    }
    button(page, "Correct the title").click()
    submit(Title="Treacle")
    expect(page.get_by_role("heading", level=1)).to_have_text("Treacle")


def test_an_episode_leaves_the_review_list_once_approved(page, finished):
    client, path = finished
    assert client.request("PATCH", path, json={"needs_review": True}).ok
    visit(page, client, "episodes?filter=review")
    page.get_by_role("link", name=MARKUP).click()
    button(page, "It’s fine").click()
    expect(page.get_by_text("Listen before publishing.")).to_be_hidden()
    page.go_back()
    expect(page.get_by_text("Nothing needs review")).to_be_visible()


def test_a_read_key_listens_but_changes_nothing(page, site, finished):
    visit(page, site.client(name="editors", scope="read"), finished[1])
    expect(page.get_by_role("checkbox").first).to_be_disabled()
    page.locator(".clip [data-word]").first.click()
    page.keyboard.press("Delete")
    for name in ("Delete", "Remove clip 1", "Save", "Strike", "Correct", "Add a trailer"):
        expect(button(page, name)).to_have_count(0)
    button(page, "Play clip 1").click()
    heard(page, "blob:")
    button(page, "Play the trailer").click()
    heard(page, "trailer.mp3")


def test_every_page_fits_a_phone(page, finished):
    client, path = finished
    page.set_viewport_size({"width": 340, "height": 700})
    visit(page, client)
    titles = {"operations": "Operations", "shows": "Shows", "add": "Add episodes", path: MARKUP}
    for address, title in (titles | {"episodes": "Episodes"}).items():
        page.goto(f"/#/{address.removeprefix('/v1/')}")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        assert overflow(page) == 0, address


def test_the_chosen_theme_is_kept(page, finished):
    def background():
        return page.locator("body").evaluate("body => getComputedStyle(body).backgroundColor")

    visit(page, finished[0])
    light = background()
    button(page, "Switch between light and dark").click()
    page.reload()
    dark = background()
    button(page, "Switch between light and dark").click()
    assert dark != light == background()
    page.emulate_media(color_scheme="dark")
    assert background() == dark
