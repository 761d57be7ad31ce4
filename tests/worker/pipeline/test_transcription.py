import re
from itertools import pairwise

import jiwer
import numpy as np
import pytest

import recordings
from coldopen.errors import BadInputError, NoSpeechError
from coldopen.progress import silent
from coldopen.storage import Files
from coldopen.transcript import text_of
from coldopen_models.speech import windows
from coldopen_models.speech.decoding import Decoder
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline.transcription import transcribe
from recordings import RATE, silence, tone


def error_rate(reference, transcript):
    texts = (
        re.sub(r"[^\w']+", " ", text.lower()) for text in (reference, text_of(transcript.words))
    )
    return jiwer.wer(*texts)


@pytest.fixture(scope="module")
def whole(sample, english, tmp_path_factory):
    return transcribe(sample, english, Files.in_folder(tmp_path_factory.mktemp("whole")), silent)


@pytest.fixture
def batches(monkeypatch):
    """Makes pieces two windows long, and records where each one that is heard begins."""
    starts, hear = [], Decoder.hear

    def recorded(self, batch):
        starts.append(batch[0].positions[0] * windows.FRAME_SECONDS)
        return hear(self, batch)

    monkeypatch.setattr(Recognizer, "batch_size", lambda *_: 2)
    monkeypatch.setattr(Decoder, "hear", recorded)
    return starts


def test_the_sample_is_heard_as_scripted(whole, sample, speech):
    script = re.sub(r"(?m)^\w+:", "", sample.with_name("script.txt").read_text())
    assert error_rate(script, whole) < 0.1
    assert (whole.language, whole.complete, whole.warnings) == ("en", True, ())
    assert whole.duration == pytest.approx(len(speech) / RATE, abs=0.1)
    assert all(a.start < a.end <= b.start for a, b in pairwise(whole.words))


def test_quiet_speech_after_a_long_silence_keeps_its_words_and_times(
    whole, speech, english, files, tmp_path
):
    count = next(i for i, w in enumerate(whole.words, 1) if w.end > 12 and w.text.endswith("."))
    expected = whole.words[:count]
    faint = speech[: round(expected[-1].end * RATE)] * 0.004
    path = recordings.write(tmp_path / "a.wav", np.concatenate([silence(50), faint, silence(20)]))
    heard = transcribe(path, english, files, silent)
    assert error_rate(text_of(expected), heard) < 0.15
    assert heard.words[0].start == pytest.approx(50 + expected[0].start, abs=0.15)
    assert heard.words[-1].end == pytest.approx(50 + expected[-1].end, abs=0.15)


def test_the_first_words_after_minutes_of_room_tone_are_kept(
    whole, speech, english, files, tmp_path
):
    room = np.convolve(np.random.default_rng(0).normal(0, 0.002, 200 * RATE), [0.1] * 10, "same")
    path = recordings.write(tmp_path / "a.wav", np.concatenate([room, speech[: 10 * RATE]]))
    first = transcribe(path, english, files, silent).words[0]
    assert first.text.strip(" ,.") == whole.words[0].text.strip(" ,.")
    assert first.start == pytest.approx(200 + whole.words[0].start, abs=0.15)


@pytest.mark.parametrize(
    "sound",
    [
        silence(40),
        silence(0.01),
        np.random.default_rng(0).normal(0, 0.05, 20 * RATE),
        np.concatenate([tone(0.5, f) + tone(0.5, f * 1.5, 0.2) for f in (220, 262, 330, 196) * 10]),
    ],
    ids=["silence", "a moment", "noise", "tune"],
)
@pytest.mark.parametrize("language", [None, "en"])
def test_sound_without_speech_is_refused(sound, language, multilingual, files, tmp_path):
    path = recordings.write(tmp_path / "a.wav", sound)
    with pytest.raises(NoSpeechError):
        transcribe(path, multilingual, files, silent, language=language)


def test_an_interrupted_job_resumes(sample, whole, english, files, batches):
    def interrupt(stage, fraction):
        if stage == "transcribe":
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        transcribe(sample, english, files, interrupt)
    batches.clear()
    fractions = []
    resumed = transcribe(sample, english, files, lambda _, fraction: fractions.append(fraction))
    assert batches[0] > 40
    assert error_rate(text_of(whole.words), resumed) < 0.05
    assert resumed.words[-1].end == pytest.approx(whole.words[-1].end, abs=0.15)
    assert fractions == sorted(fractions) and fractions[-1] == 1
    batches.clear()
    assert transcribe(sample, english, files, silent) == resumed
    assert not batches


def test_until_hears_the_opening_and_a_later_call_the_rest(sample, whole, english, files, batches):
    opening = transcribe(sample, english, files, silent, until=15)
    assert not opening.complete
    assert 15 < opening.words[-1].end <= opening.duration < 35
    assert transcribe(sample, english, files, silent, until=15) == opening
    assert len(batches) == 1
    rest = transcribe(sample, english, files, silent, until=1000)
    assert rest.complete and rest.words[: len(opening.words)] == opening.words
    assert batches[1] >= opening.duration
    assert error_rate(text_of(whole.words), rest) < 0.05


def test_an_opening_in_another_language_does_not_decide(
    speech, whole, multilingual, files, batches, monkeypatch, tmp_path
):
    monkeypatch.setattr(Recognizer, "batch_size", lambda *_: 1)
    detect = multilingual.languages

    def german_opening(window, *progress):
        early = window.positions[0] * windows.FRAME_SECONDS < 10
        return {"de": 1.0} if early else detect(window, *progress)

    monkeypatch.setattr(multilingual, "languages", german_opening)
    path = recordings.write(tmp_path / "a.wav", speech[: 80 * RATE])
    heard = transcribe(path, multilingual, files, silent)
    assert heard.language == "en"
    assert batches.count(batches[0]) == 2
    assert error_rate(text_of(w for w in whole.words if w.end < 80), heard) < 0.15


def test_a_foreign_opening_votes_only_for_itself(
    speech, multilingual, files, monkeypatch, tmp_path
):
    def spanish_opening(window, *_):
        early = window.positions[0] * windows.FRAME_SECONDS < 10
        return {"es": 1.0} if early else {"en": 0.7}

    monkeypatch.setattr("coldopen_worker.pipeline.transcription.OPENING_VOTES", 2)
    monkeypatch.setattr(multilingual, "languages", spanish_opening)
    path = recordings.write(tmp_path / "a.wav", speech[: 95 * RATE])
    assert transcribe(path, multilingual, files, silent).language == "en"


def test_the_decoders_warnings_are_passed_on(speech, english, files, tmp_path):
    path = recordings.write(tmp_path / "a.wav", speech[: 20 * RATE])
    path.write_bytes(path.read_bytes()[: 20 * RATE])
    [warning] = transcribe(path, english, files, silent).warnings
    assert "cut short" in warning


def test_a_model_refuses_a_language_that_it_lacks(sample, english, multilingual, files):
    with pytest.raises(BadInputError, match="only English"):
        transcribe(sample, english, files, silent, language="de")
    with pytest.raises(BadInputError, match="does not know"):
        transcribe(sample, multilingual, files, silent, language="yue")
