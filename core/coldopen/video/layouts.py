"""Where things stand in each frame. All edges are on even pixels, as colour samples are."""

from dataclasses import dataclass, replace

from coldopen.styles import Aspect
from coldopen.video.canvas import Box

FRAMES = {
    Aspect.PORTRAIT: Box(0, 0, 1080, 1920),
    Aspect.SQUARE: Box(0, 0, 1080, 1080),
    Aspect.LANDSCAPE: Box(0, 0, 1920, 1080),
}
# Text stays inside these. Reels' buttons and descriptions cover the top 14% and the bottom 35%,
# TikTok's the right edge, and a player's controls the bottom of the other two.
SAFE_AREAS = {
    Aspect.PORTRAIT: Box(120, 270, 840, 978),
    Aspect.SQUARE: Box(64, 54, 952, 940),
    Aspect.LANDSCAPE: Box(96, 54, 1728, 920),
}
_FILLS_FRAME = 1.4  # A picture whose shape is within this factor of the frame's has all of it.


@dataclass(frozen=True, slots=True)
class TextBox:
    box: Box
    size: int  # Pixels to the em; a long title gets less.
    centred: bool = True  # Otherwise lines start at the edge where their script does.


@dataclass(frozen=True, slots=True)
class Layout:
    picture: Box
    heading: TextBox
    captions: TextBox
    waveform: Box
    overlaid: bool = False  # The text lies on the picture.


_COVER = {
    Aspect.PORTRAIT: Layout(
        picture=Box(270, 210, 540, 540),
        heading=TextBox(Box(120, 776, 840, 184), 50),
        captions=TextBox(Box(120, 996, 840, 252), 84),
        waveform=Box(0, 1330, 1080, 260),
    ),
    Aspect.SQUARE: Layout(
        picture=Box(80, 80, 320, 320),
        heading=TextBox(Box(444, 80, 560, 320), 54, centred=False),
        captions=TextBox(Box(80, 490, 920, 270), 90),
        waveform=Box(0, 830, 1080, 170),
    ),
    Aspect.LANDSCAPE: Layout(
        picture=Box(130, 200, 680, 680),
        heading=TextBox(Box(900, 190, 920, 206), 56, centred=False),
        captions=TextBox(Box(900, 420, 920, 280), 92, centred=False),
        waveform=Box(900, 740, 920, 140),
    ),
}
_BESIDE_FOOTAGE = {
    Aspect.PORTRAIT: Layout(
        picture=Box(0, 420, 1080, 608),
        heading=TextBox(Box(120, 270, 840, 136), 42),
        captions=TextBox(Box(120, 1040, 840, 208), 74),
        waveform=Box(0, 1330, 1080, 260),
    ),
    Aspect.SQUARE: Layout(
        picture=Box(0, 176, 1080, 608),
        heading=TextBox(Box(80, 54, 920, 108), 42),
        captions=TextBox(Box(80, 796, 920, 186), 66),
        waveform=Box(0, 1000, 1080, 60),
    ),
    Aspect.LANDSCAPE: replace(_COVER[Aspect.LANDSCAPE], picture=Box(96, 90, 748, 900)),
}
_ON_FOOTAGE = {
    Aspect.PORTRAIT: replace(
        _BESIDE_FOOTAGE[Aspect.PORTRAIT],
        picture=FRAMES[Aspect.PORTRAIT],
        waveform=Box(240, 1290, 600, 110),
    ),
    Aspect.SQUARE: replace(_BESIDE_FOOTAGE[Aspect.SQUARE], picture=FRAMES[Aspect.SQUARE]),
    Aspect.LANDSCAPE: Layout(
        picture=FRAMES[Aspect.LANDSCAPE],
        heading=TextBox(Box(96, 54, 1300, 110), 46, centred=False),
        captions=TextBox(Box(260, 740, 1400, 222), 78),
        waveform=Box(560, 986, 800, 64),
    ),
}


def cover_layout(aspect: Aspect, ratio: float) -> Layout:
    """For a cover of that width to height."""
    return replace(_COVER[aspect], picture=_COVER[aspect].picture.fit(ratio))


def footage_layout(aspect: Aspect, ratio: float) -> Layout:
    """The picture is never cropped, which could cut a speaker off."""
    frame = FRAMES[aspect]
    wider = ratio / (frame.width / frame.height)
    overlaid = 1 / _FILLS_FRAME <= wider <= _FILLS_FRAME
    layout = (_ON_FOOTAGE if overlaid else _BESIDE_FOOTAGE)[aspect]
    return replace(layout, picture=layout.picture.fit(ratio), overlaid=overlaid)
