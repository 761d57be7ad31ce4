from dataclasses import replace

import pytest

from coldopen.selection.disfluency import filler_words
from episodes import spoken


@pytest.mark.parametrize(
    ("text", "dropped"),
    [
        ("And so, um, the bees all left.", 3),
        ("You know, I mean, the bees all left.", 4),
        ("Yeah, but the bees all left.", 1),
        ("And the bees all left.", 0),
        ("So many of the bees left.", 0),
        ("Like bees, we all left town.", 0),
        ("Well, they left.", 0),
    ],
)
def test_fillers_are_dropped_only_up_to_a_clean_place(text, dropped):
    assert filler_words(spoken(text)) == dropped


def test_a_pause_is_a_clean_place():
    first, *rest = spoken("And the bees all left.")
    assert filler_words([replace(first, end=0.2), *rest]) == 1
