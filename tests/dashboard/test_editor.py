"""Editing a trailer's clips in the browser."""

import pytest
from playwright.sync_api import expect

from dashboard.browsing import button, clips, heard, overflow, region, save, visit, word


def texts(edit):
    return [clip["text"] for clip in edit["clips"]]


def centre(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=3)
    page.mouse.up()


def test_an_edit_by_mouse_is_heard_before_it_is_published(page, episode):
    """Adds words, moves them to the front, strikes one, nudges a cut, listens and saves."""
    before, transcript = episode("/edit"), region(page, "Contents")
    page.set_viewport_size({"width": 1280, "height": 1000})
    drag(page, centre(word(transcript, 2)), centre(word(transcript, 9)))
    button(page, "Add to the trailer").click()
    x, y = centre(button(page, "Move clip 1 of 4"))
    drag(page, centre(button(page, "Move clip 4 of 4")), (x, y - 5))
    word(page.locator(".clip").first, 4).click()
    button(page, "Strike").click()
    assert clips(page) == ["welcome to Wonders. This is a sample", *texts(before)]

    button(page, "Move the cuts of clip 1").click()
    end = page.get_by_role("slider", name="End")
    found = float(end.get_attribute("aria-valuetext").removeprefix("0:"))
    for _ in range(3):
        end.press("ArrowRight")
    assert len(set(page.locator(".cutter path.accent").last.get_attribute("d").split("v"))) > 20
    button(page, "Done").click()

    button(page, "Play the draft").click()
    heard(page, "blob:")
    draft_seconds = page.locator("audio").evaluate("audio => audio.duration")
    assert episode("/edit") == before
    save(page)
    after = episode("/edit")
    assert texts(after) == ["welcome to", "Wonders. This is a sample", *texts(before)]
    assert [clip["joined"] for clip in after["clips"][:2]] == [False, True]
    assert after["clips"][1]["end"] == pytest.approx(found + 0.03, abs=0.02)
    assert after["trailer"]["duration"] == pytest.approx(draft_seconds, abs=1.5)
    page.reload()
    expect(page.locator(".clip .struck")).to_have_text(["Small"])


def test_an_edit_by_keyboard_is_kept_undone_and_redone(page, episode):
    before = clips(page)

    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    press("/", "Tab", "ArrowDown", "Enter")
    assert clips(page) == [*before, "Hello, and welcome to Small Wonders."]
    page.get_by_role("group", name="Words of clip 4").focus()
    press("ArrowRight", "ArrowRight", "[", "ArrowRight", "Delete", "ArrowRight", "ArrowRight", "]")
    button(page, "Move clip 4 of 4").focus()
    press("ArrowUp", "ArrowUp")
    wanted = [before[0], "and to Small", *before[1:]]
    assert clips(page) == wanted
    press(*["Control+z"] * 6)
    assert clips(page) == before
    expect(region(page, "Unsaved edit")).to_be_hidden()
    press(*["Control+Shift+z"] * 6)

    asked = []
    page.on("dialog", lambda dialog: (asked.append(dialog.type), dialog.accept()))
    page.reload()
    button(page, "Save").press("Enter")
    expect(button(page, "Play the trailer")).to_be_focused()
    assert asked == ["beforeunload"] and clips(page) == wanted
    assert " ".join(texts(episode("/edit"))) == " ".join(wanted)
    button(page, "Undo the last save").click()
    expect(page.locator(".clip")).to_have_count(3)
    assert clips(page) == texts(episode("/edit")) == before


def test_an_edit_on_a_phone(browser, site, finished, edited):
    phone = {"viewport": {"width": 340, "height": 700}, "has_touch": True, "is_mobile": True}
    with browser.new_context(base_url=site.base, color_scheme="dark", **phone) as context:
        visit(page := context.new_page(), *finished)
        expect(button(page, "Play the trailer")).to_be_in_viewport()
        for number in (2, 5):
            word(region(page, "Contents"), number).tap()
        button(page, "Add to the trailer").tap()
        word(page.locator(".clip").last, 4).tap()
        assert overflow(page) == 0
        button(page, "Start here").tap()
        button(page, "Move the cuts of clip 4").tap()
        button(region(page, "Start"), "One word more").tap()
        expect(page.locator(".clip .words").last).to_have_text("to Small Wonders.")


def test_clips_stay_apart_and_a_double_click_acts_once(page, episode):
    before = clips(page)
    button(page, "Remove clip 3").click()
    assert clips(page) == before[:2]
    button(page, "Remove clip 1").dblclick()
    assert clips(page) == before[1:2]
    button(page, "Undo").dblclick()
    assert clips(page) == before[:2]

    page.locator(".clip [data-word]").nth(2).click()
    button(page, "Split").click()
    assert len(clips(page)) == 3 and " ".join(clips(page)[:2]) == before[0]

    boxes = page.get_by_role("checkbox")
    page.locator(".sentence.ad").first.get_by_role("checkbox").click()
    expect(region(page, "Unsaved edit")).to_contain_text("A clip holds an ad.")
    boxes.first.click()
    boxes.last.click(modifiers=["Shift"])
    expect(region(page, "Unsaved edit")).to_contain_text("Too long")
    expect(button(page, "Save")).to_be_disabled()
    boxes.first.click(modifiers=["Shift"])
    expect(region(page, "Unsaved edit")).to_contain_text("Add at least one clip")
    button(page, "Discard").click()
    assert clips(page) == before


def test_pinned_clips_stay_while_the_rest_is_swapped_filled_and_remade(page, episode):
    before = clips(page)
    button(page, "Pin clip 2").click()
    button(page, "Fill around the pins").click()
    expect(region(page, "Unsaved edit")).to_contain_text("Near the 60 s")
    assert clips(page)[1] == before[1]
    button(page, "Discard").click()
    button(page, "Swap clip 1").click()
    button(page, "Swap in").first.click()
    expect(page.locator(".clip .words").first).to_have_text(
        episode("/edit")["runners_up"][0]["text"]
    )
    button(page, "Discard").click()

    button(page, "Choose the clips afresh").click()
    expect(page.get_by_text("Coldopen chose the same clips again.")).to_contain_text("edit stays")
    assert clips(page) == before
    button(page, "Back to automatic").click()
    expect(page.get_by_text("Edited", exact=True)).to_be_hidden()


def test_neither_of_two_tabs_loses_the_others_save(page, finished, episode):
    (client, path), before = finished, clips(page)

    def elsewhere(*sentences):
        return texts(client.request("PUT", f"{path}/edit", json={"clips": sentences}).json())

    # As in a tab that is out of sight, which does not look for changes.
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true})")
    button(page, "Remove clip 1").click()
    theirs = elsewhere([0, 1])
    button(page, "Save").click()
    expect(region(page, "Published now")).to_contain_text(theirs[0])
    button(page, "Keep the published one").click()
    expect(page.locator(".clip .words")).to_have_text(theirs)

    theirs = elsewhere([1, 2])
    button(page, "Undo the last save").click()
    expect(page.get_by_text("Nothing was undone")).to_be_visible()
    assert clips(page) == texts(episode("/edit")) == theirs

    button(page, "Undo").click()
    elsewhere([2, 3])
    button(page, "Share").click()
    held = []
    page.route("**/edit", lambda route: held.append(route), times=1)
    with page.expect_request("**/edit"):
        button(page, "Save first").click()
    expect(button(page, "Discard")).to_be_disabled()
    held[0].continue_()
    button(page, "Publish mine").click()
    address = page.get_by_label("Address of the MP3").input_value()
    assert (texts(edit := episode("/edit")), edit["trailer"]["url"]) == (before[1:], address)
