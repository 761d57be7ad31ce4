"""Text in any script is drawn with real glyphs, in the right order, inside the safe area."""

import random

import numpy as np
import pytest

from coldopen.styles import Aspect
from coldopen.transcript import Transcript, Word
from coldopen.video.backdrop import Heading, heading_stencils
from coldopen.video.captions import Captions
from coldopen.video.fonts import drawable, font_stack
from coldopen.video.layouts import SAFE_AREAS, cover_layout, footage_layout
from coldopen.video.palette import Palette, luminance
from coldopen.video.typesetting import TextStyle, is_right_to_left
from coldopen.video.wrapping import wrap_title

TEXTS = {
    "en": "Nobody believed that a wave of molasses could move so fast 🎙️ (until it did).",
    "de": "Die Rindfleischetikettierungsüberwachungsaufgabenübertragungsgesetzgebung gilt.",
    "vi": "Không ai tin rằng điều đó có thể xảy ra",
    "ru": "Никто не верил, что это возможно",
    "ja": "誰もこんなに速く動くとは、思っていませんでした。",
    "zh": "没有人相信它会移动得这么快。",
    "ko": "아무도 그렇게 빨리 움직일 줄 몰랐다",
    "ar": "لم يصدق أحد أن Google يمكن أن تتحرك في 2020.",
    "fa": "هیچ\u200cکس باور نمی\u200cکرد",
    "he": "אף אחד לא האמין",
    "hi": "किसी को विश्वास नहीं था कि स्थिति बदलेगी।",
    "bn": "কেউ বিশ্বাস করেনি।",
    "ta": "யாரும் நம்பவில்லை",
    "th": "ไม่มีใครเชื่อว่าน้ำจะมาเร็วขนาดนี้",
}
PALETTE = Palette.for_name("")


def shape(text, language="en"):
    return TextStyle(80, 800, language, is_right_to_left(text)).shape(text)


@pytest.mark.parametrize("language", TEXTS)
def test_every_letter_has_a_glyph(language):
    text, lost = drawable(TEXTS[language], font_stack(language, 800))
    assert not lost
    assert [c for c in text if c.isalnum()] == [c for c in TEXTS[language] if c.isalnum()]
    assert all(glyph.id for glyph in shape(text, language).glyphs)


def test_no_character_at_all_draws_a_missing_glyph():
    draw, stack = random.Random(1), font_stack("en", 800)
    for _ in range(60):
        codes = [draw.randrange(draw.choice((0x3000, 0x20000))) for _ in range(30)]
        text, _ = drawable("".join(map(chr, codes)), stack)
        assert all(glyph.id for glyph in shape(text).glyphs), codes


def test_a_script_without_a_font_is_left_out_and_styled_letters_are_made_plain():
    stack = font_stack("en", 800)
    assert drawable("a\x00 བོད b", stack) == ("a  b", True)
    assert drawable("𝐁𝐨𝐥𝐝", stack) == ("Bold", False)


def test_scripts_are_shaped_and_ordered():
    assert len({glyph.id for glyph in shape("ببب", "ar").glyphs}) >= 3  # Initial, medial, final.
    assert len(shape("क्ष", "hi").glyphs) == 1
    assert [glyph.character for glyph in shape("אב ab 12", "he").glyphs] == [3, 4, 5, 6, 7, 2, 1, 0]


def test_a_long_title_is_cut_short_and_a_short_one_is_whole():
    style = TextStyle(50, 650, "en", False)
    assert wrap_title("The flood", style, 800, 2) == (["The flood"], True)
    lines, whole = wrap_title("The flood " * 30, style, 800, 2)
    assert (len(lines), lines[-1][-1], whole) == (2, "…", False)


def words_of(text):
    pieces = [" " + word for word in text.split()] if " " in text else list(text)
    return tuple(Word(piece, n / 4, (n + 1) / 4) for n, piece in enumerate(pieces))


def ink(stencil):
    rows, columns = (np.flatnonzero(stencil.alpha.any(axis=axis)) for axis in (1, 0))
    return columns[[0, -1]] + stencil.box.x, rows[[0, -1]] + stencil.box.y


@pytest.mark.parametrize("aspect", Aspect)
@pytest.mark.parametrize("language", ["en", "de", "ja", "ar", "hi", "th"])
def test_text_stays_in_the_safe_area(aspect, language):
    text, safe = TEXTS[language], SAFE_AREAS[aspect]
    layouts = [cover_layout(aspect, 1), *(footage_layout(aspect, r) for r in (16 / 9, 9 / 16))]
    for layout in layouts:
        words = words_of(text)
        captions = Captions(Transcript(words, language, 9), layout, PALETTE)
        stencils = [*heading_stencils(Heading(text * 3, text * 2, language), layout, PALETTE)]
        stencils += [stencil for page in captions.pages for stencil in captions.at(page.start)]
        letters = [stencil for stencil in stencils if stencil.yuv == (235, 128, 128)]
        assert len(letters) > len(captions.pages)
        for (left, right), (top, bottom) in map(ink, letters):
            assert safe.x - 4 <= left < right <= safe.x + safe.width + 4  # Letters overhang.
            assert safe.y <= top < bottom <= safe.y + safe.height
        shown = "".join(w.text for page in captions.pages for line in page.lines for w in line)
        assert shown.replace("-", "").strip() == text


@pytest.mark.parametrize(("text", "direction"), [("one two six", 1), ("אחד שני שש", -1)])
def test_the_mark_follows_the_spoken_word(text, direction):
    layout = cover_layout(Aspect.SQUARE, 1)
    captions = Captions(Transcript(words_of(text), "en", 3), layout, PALETTE)
    places = [captions.at(time)[-1].box.centre[0] for time in (0.1, 0.35, 0.6)]
    assert (np.diff(places) * direction > 100).all()
    assert len(captions.at(1.2)) == 1  # The line lingers, unmarked,
    assert captions.at(2) == []  # and then goes.


def test_colours_come_from_the_cover_and_always_keep_their_contrast():
    def contrast(light, dark):
        return (luminance(light) + 0.05) / (luminance(dark) + 0.05)

    cover = np.zeros((8, 8, 3), np.float32) + np.float32([0.1, 0.2, 0.8])
    cover[:2] = 1, 0.5, 0
    palette = Palette.of_picture(cover)
    assert (np.argmax(palette.glow), np.argmax(palette.accent)) == (2, 0)
    for colour in [(0, 0, 0), (1, 1, 1), *np.random.default_rng(1).random((30, 3))]:
        palette = Palette.of_picture(np.full((4, 4, 3), colour, np.float32))
        assert contrast((1, 1, 1), palette.glow) >= 7
        assert contrast(palette.accent, palette.glow) >= 4.5
        assert contrast(palette.accent, palette.deep) >= 7
