import numpy as np
import pytest
from faster_whisper.vad import get_vad_model

import recordings
from coldopen.errors import BadInputError, ColdopenError
from coldopen_models.speech.readers import Readers
from coldopen_models.speech.vad import RUN_FRAMES, WARM_UP_FRAMES
from coldopen_models.speech.windows import FRAME_SAMPLES, amplified


def test_the_rebuilt_detector_scores_as_the_published_one(english, speech):
    audio = amplified(speech[: RUN_FRAMES * FRAME_SAMPLES])
    published = get_vad_model()(np.pad(audio, (WARM_UP_FRAMES * FRAME_SAMPLES, FRAME_SAMPLES)))
    np.testing.assert_allclose(english.voice.scores(audio), published[WARM_UP_FRAMES:-1], atol=1e-4)


def test_processes_read_what_one_thread_does_whatever_came_before(english, speech, tmp_path):
    path = recordings.write(tmp_path / "a.wav", np.tile(speech, 2))
    (tmp_path / "text.mp3").write_text("Not Found\n" * 500)
    readers = Readers()

    def voice(count, first=0):
        return np.concatenate([v for _, v in readers.scored(path, english.voice, first, count)])

    try:
        alone = voice(1)
        with pytest.raises(BadInputError, match="not an audio"):
            next(readers.scored(tmp_path / "text.mp3", english.voice, 0, 2))
        abandoned = readers.scored(path, english.voice, 0, 2)
        next(abandoned)
        readers._processes[1]._process.kill()
        with pytest.raises(ColdopenError, match="died"):
            list(abandoned)
        np.testing.assert_array_equal(voice(2), alone)
        np.testing.assert_array_equal(voice(2, first=1), alone[4096:])
    finally:
        readers.stop()
