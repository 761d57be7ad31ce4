import numpy as np
import pytest

import recordings
from coldopen.audio.decode import probe
from coldopen.audio.show_sound import ShowSound, speech_seconds
from coldopen.audio.stitch import stitch
from coldopen.edit_list import Clip
from coldopen.errors import BadInputError
from coldopen.spans import Span
from coldopen.transcript import Word
from recordings import RATE, silence, tone, write

SPEECH, INTRO, BED, OUTRO = 300, 700, 1100, 1700  # Hertz, by which each is told apart.
CLIPS = [Clip((Word(" One", 1, 2.5), Word(" two.", 2.5, 4)), Span(0, 5))]


@pytest.fixture
def paths(tmp_path):
    padded = np.concatenate([silence(1), tone(1.5, INTRO, 0.9), silence(2)])
    sounds = {"intro": padded, "bed": tone(1.2, BED, 0.9), "outro": tone(1, OUTRO, 0.01)}
    return {part: write(tmp_path / f"{part}.wav", samples) for part, samples in sounds.items()}


def render(output, sound):
    speech = np.concatenate([silence(1), tone(3, SPEECH, 0.1), silence(1)])
    source = write(output.with_name("episode.wav"), speech)
    return stitch(source, probe(source), CLIPS, output, "Episode", sound)[:2]


def level(samples, hertz, start, end):
    part = samples[round(start * RATE) : round(end * RATE)]
    wave = np.exp(2j * np.pi * hertz * np.arange(len(part)) / RATE) * np.hanning(len(part))
    return 20 * np.log10(abs(part @ wave) / len(part) + 1e-9)


@pytest.mark.parametrize("suffix", ["mp3", "m4a", "wav"])
def test_length_loudness_and_captions_hold(tmp_path, paths, suffix):
    sound, output = ShowSound.read(paths), tmp_path / f"trailer.{suffix}"
    _, plain = render(tmp_path / "plain.wav", ShowSound())
    words, duration = render(output, sound)
    heard = recordings.read(output)
    assert output.read_bytes()[:12].count({"mp3": b"ID3", "m4a": b"M4A", "wav": b"WAVE"}[suffix])
    assert sound.seconds == pytest.approx(2.6, abs=0.02)  # The sting's silence is gone.
    assert [duration, len(heard) / RATE] == pytest.approx([plain + sound.seconds] * 2, abs=0.05)
    loudness, peak = recordings.measure(output)
    assert loudness == pytest.approx(-16, abs=1)
    assert peak <= -1

    start, end = words[0].start, words[-1].end
    speech = level(heard, SPEECH, start + 0.03, start + 0.1)
    assert speech == pytest.approx(level(heard, SPEECH, end - 0.1, end - 0.03), abs=1)
    assert level(heard, SPEECH, start - 0.1, start - 0.03) < speech - 25
    assert level(heard, INTRO, 0.1, 1.4) == pytest.approx(speech, abs=4)
    # It is set 1 LU below the speech, and K-weighting counts its pitch 2.6 dB louder.
    tag = level(heard, OUTRO, duration - 0.9, duration - 0.1)
    assert tag == pytest.approx(speech - 3.6, abs=1)


def test_the_bed_loops_ducks_and_fades_out(tmp_path, paths):
    sound = ShowSound.read({"bed": write(paths["bed"], tone(5, BED))})
    words, duration = render(output := tmp_path / "trailer.wav", sound)
    heard, start, end = recordings.read(output), words[0].start, words[-1].end
    alone, under = level(heard, BED, 0.3, 0.5), level(heard, BED, start, start + 2)
    assert alone - under == pytest.approx(11, abs=1.5)
    assert 16 < level(heard, SPEECH, start, end) - under < 21
    assert level(heard, BED, end + 1, end + 1.3) > under + 6  # Past the end of its file.
    assert level(heard, BED, duration - 0.05, duration) < alone - 25


def test_sounds_that_cannot_be_used_are_named(tmp_path):
    (text := tmp_path / "notes.mp3").write_text("not audio")
    with pytest.raises(BadInputError, match=r"The outro cannot be used\. This is not an audio"):
        ShowSound.read({"outro": text})
    with pytest.raises(BadInputError, match=r"The bed cannot be used\. This file is silent"):
        ShowSound.read({"bed": write(tmp_path / "silent.wav", silence(1))})


def test_speech_gets_what_the_sounds_leave():
    assert speech_seconds(30, 0, 0, 0) == 30
    assert speech_seconds(30, 2.9, 60, 4) == pytest.approx(23)
    with pytest.raises(BadInputError, match=r"too little speech.*ask for 19 s"):
        speech_seconds(15, 5, 0, 4)
    with pytest.raises(BadInputError, match="The intro is longer"):
        speech_seconds(120, 21, 0, 0)
