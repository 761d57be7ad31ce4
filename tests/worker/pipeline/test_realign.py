import subprocess
import sys
from dataclasses import replace

import pytest

from coldopen.edit_list import Clip
from coldopen.errors import BadInputError
from coldopen.progress import silent
from coldopen.spans import Span
from coldopen.storage import Files
from coldopen.transcript import Word, text_of
from coldopen_models.speech.matching import match
from coldopen_worker.pipeline.realign import drift, relisten
from coldopen_worker.pipeline.transcription import transcribe


def spread(text, start, end):
    texts = text.split()
    step = (end - start) / len(texts)
    return tuple(
        Word(f" {t}", start + i * step, start + (i + 1) * step) for i, t in enumerate(texts)
    )


def cue(text, start, end):
    return Clip(spread(text, start, end), Span(start, end))


@pytest.fixture(scope="module")
def sentences(sample, english, tmp_path_factory):
    files = Files.in_folder(tmp_path_factory.mktemp("opening"))
    found = [[]]
    for word in transcribe(sample, english, files, silent, until=45).words:
        found[-1].append(word)
        if word.text.endswith("."):
            found.append([])
    return [sentence for sentence in found if sentence]


@pytest.mark.parametrize("shift", [-1.5, 2, 4.6, 25])
def test_cues_get_measured_times_and_keep_their_wording(sample, english, sentences, shift):
    index = max(range(2, len(sentences) - 2), key=lambda i: len(sentences[i]))
    spoken = sentences[index : index + 2]
    cues = [cue(text_of(s).upper(), s[0].start + shift, s[-1].end + shift) for s in spoken]
    first, second = clips = relisten(sample, cues, english, "en", "cues")
    for clip, given, sentence in zip(clips, cues, spoken, strict=True):
        assert clip.text == given.text
        assert (clip.start, clip.end) == pytest.approx(
            (sentence[0].start, sentence[-1].end), abs=0.2
        )
    assert sentences[index - 1][-1].end - 0.2 <= first.room.start <= first.start
    assert (first.room.end, first.end) == (second.start, second.room.start)


def test_a_length_that_the_cues_misjudged_is_reported():
    assert "22 s instead of 30 s" in drift(30, 22)[0]
    assert not drift(60, 55) and not drift(4, 2)


@pytest.mark.parametrize("start", [5, 5000])
def test_another_episodes_transcript_is_refused(sample, english, start):
    text = (
        "The central bank left its interest rates unchanged on Thursday, as markets had expected."
    )
    with pytest.raises(BadInputError, match="does not fit"):
        relisten(sample, [cue(text, start, start + 6)], english, "en", "cues")


def test_matching_passes_over_an_earlier_twin_and_covers_a_misheard_ending():
    heard = spread("so anyway so we paid twenty dollars to Smyth. And left", 0, 11)
    found = match(spread("So we paid $20 to Smith.", 0, 1), heard)
    assert (found.words[0].start, found.words[-1].end) == (2, 9)


def test_matching_takes_no_word_of_the_sentence_before_for_one_that_was_not_heard():
    found = match(spread("So take me there.", 0, 1), spread("It was built. Take me there.", 0, 6))
    assert (found.words[0].start, found.words[-1].end) == (3, 6)


def test_matching_is_not_misled_by_letters_that_agree_across_words():
    found = match(spread("Though to their site.", 0, 1), spread("For you. Go to their site.", 0, 6))
    assert found.words[0].start == 2


def test_matching_needs_no_spaces():
    heard = [Word(letter, i, i + 1) for i, letter in enumerate("你好我回到了城市然后")]
    found = match([Word("我回到了", 0, 1), replace(heard[0], text="城市。")], heard)
    assert [(word.start, word.end) for word in found.words] == [(2, 6), (6, 8)]


def test_measured_clips_load_nothing():
    script = """
import sys
from coldopen.settings import Settings
from coldopen_models.speech.recognizer import Recognizer
from coldopen_worker.pipeline import realign, transcript_fit, transcription
recognizer = Recognizer(Settings())
assert recognizer.name and realign.relisten(None, ["clip"], recognizer, "en", "words") == ("clip",)
assert not {"ctranslate2", "onnxruntime", "faster_whisper", "huggingface_hub"} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)
