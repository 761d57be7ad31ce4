"""The Noto fonts, which come as packages so that every machine draws the same frames."""

import unicodedata
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import uharfbuzz as hb

_MAIN = "NotoSans[wght].ttf"
_CJK = "NotoSansCJK-VF.otf.ttc"
# The collection has a face for each region's forms of the same characters.
_CJK_FACES = {"ja": 0, "ko": 1, "zh": 2, "yue": 4}
_JOINERS = "\u200c\u200d"  # Invisible, but they change the shapes of their neighbours.


@dataclass(frozen=True, eq=False)
class Font:
    shaper: hb.Font
    characters: hb.Set
    units: int  # To the em.

    def has(self, character: str) -> bool:
        return ord(character) in self.characters


def _load(path: object, index: int, weight: int) -> Font:
    face = hb.Face(hb.Blob.from_file_path(str(path)), index)
    shaper = hb.Font(face)
    shaper.set_variations({"wght": weight})
    return Font(shaper, face.unicodes, face.upem)


@cache
def font_stack(language: str, weight: int) -> tuple[Font, ...]:
    """In the order in which they are asked for a character."""
    folder = files("manimgx_fonts")
    names = {file.name for file in folder.iterdir() if file.name.endswith(".ttf")}
    others = sorted((name for name in names - {_MAIN} if "Italic" not in name), reverse=True)
    cjk = files("manimgx_fonts_cjk") / _CJK
    return (
        _load(folder / _MAIN, 0, weight),
        _load(cjk, _CJK_FACES.get(language, _CJK_FACES["zh"]), weight),
        *(_load(folder / name, 0, weight) for name in others),
    )


def choose_fonts(text: str, stack: tuple[Font, ...]) -> list[Font]:
    """A font for each character. Marks and punctuation stay in that of their word."""
    chosen: list[Font] = []
    for character in text:
        kind = unicodedata.category(character)[0]
        if chosen and (character in _JOINERS or (kind in "MP" and chosen[-1].has(character))):
            chosen.append(chosen[-1])
        else:
            chosen.append(next((font for font in stack if font.has(character)), stack[0]))
    return chosen


def drawable(text: str, stack: tuple[Font, ...]) -> tuple[str, bool]:
    """The text without what no font has, and whether a letter or digit was lost with that."""
    kept, lost = [], False
    for character in unicodedata.normalize("NFC", text):
        # Titles use mathematical letters for bold, whose plain forms any font has.
        forms = character, unicodedata.normalize("NFKC", character)
        if character.isspace():
            kept.append(" ")
        elif unicodedata.category(character)[0] == "C":
            kept.append(character if character in _JOINERS else "")
        else:
            known = (f for f in forms if all(any(font.has(c) for font in stack) for c in f))
            kept.append(next(known, ""))
            lost |= character.isalnum() and not kept[-1]
    return "".join(kept), lost
