import pytest

from coldopen.structure.chapters.candidates import MAX_CHARACTERS
from coldopen.structure.chapters.titles import titles
from episodes import analysis

BEES = """So how do honey bees pick a home? I think that honey bees really vote on it.
You know, the scouts go out and come back. People watch the honey bees for days."""
BREAD = """What makes sourdough bread rise? Well, I think it is the wild yeast.
People feed the wild yeast every day. Then the sourdough bread goes into the oven."""


def chapter(text, **scores):
    lines = text.replace("\n", " ").replace("? ", "?|").replace(". ", ".|").split("|")
    return analysis([(line, scores) for line in lines]).sentences


def test_a_title_names_what_sets_its_chapter_apart():
    bees, bread = titles([chapter(BEES), chapter(BREAD)], "en")
    assert "honey bees" in bees.lower()
    assert "sourdough bread" in bread.lower()


def test_the_phrase_that_announces_the_subject_is_the_title():
    text = """Right, and my cousin had a red bicycle. So let's talk about the price of oil. It has
    gone up since the long weekend. Oil is dear, and the price hurts. My old neighbour agrees."""
    assert titles([chapter(text)], "en") == ["The price of oil"]


def test_a_title_does_not_swear():
    text = "Let's talk about the fucking landlord. The fucking landlord raised the monthly rent."
    assert "fuck" not in titles([chapter(text)], "en")[0]


def test_greetings_and_ads_are_called_so():
    greeting = chapter("Hello and welcome to the show.", housekeeping=0.9)
    ad = chapter("We are sponsored by Drizzle. Get a Drizzle today. " * 8 + "Do.", promo=0.9)
    found = titles([greeting, ad, chapter(BEES), greeting], "en")
    assert (found[0], found[1], found[3]) == ("Introduction", "Promo: Drizzle", "Closing")


def test_no_two_chapters_share_a_title():
    found = titles([chapter(BREAD), chapter(BREAD)], "en")
    assert len(set(found)) == 2


@pytest.mark.parametrize(
    ("language", "text", "word"),
    [
        ("de", "Warum tanzen die Bienen? Die Bienen zeigen so den Weg.", "Bienen"),
        ("fr", "Pourquoi l'abeille danse-t-elle? Parce que l'abeille a faim.", "abeille"),
        ("ja", "ミツバチはなぜ踊るのでしょうか。ミツバチはそうして道を教えます。", "ミツバチ"),
    ],
)
def test_other_languages_get_titles_in_their_own_words(language, text, word):
    [title] = titles([chapter(text)], language)
    assert word.lower() in title.lower()
    assert " and " not in title


@pytest.mark.parametrize("text", ["Yes.", "...", "So it is, and so it was, " * 9, "x" * 300])
def test_a_chapter_about_nothing_still_has_a_short_title(text):
    [title] = titles([chapter(text)], "en")
    assert 0 < len(title) <= MAX_CHARACTERS
