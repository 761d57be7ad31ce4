import av
import numpy as np
import pytest

from coldopen.audio.artwork import cover_of, decode_picture


@pytest.mark.parametrize("side", [96, 1200])
def test_what_is_transparent_is_laid_on_white(side):
    pixels = np.zeros((side, side, 4), np.uint8)
    pixels[side // 3 :] = 0, 0, 0, 128
    pixels[2 * side // 3 :] = 200, 30, 60, 255
    png = av.VideoCodecContext.create("png", "w")
    png.width, png.height, png.pix_fmt = side, side, "rgba"
    [packet] = png.encode(av.VideoFrame.from_ndarray(pixels, "rgba")) + png.encode(None)
    cover = cover_of(bytes(packet))
    shown = decode_picture(cover.data).to_ndarray(format="rgb24")
    bands = shown[cover.height // 6 :: cover.height // 3, 0]
    np.testing.assert_allclose(bands, [(255, 255, 255), (127, 127, 127), (200, 30, 60)], atol=8)
