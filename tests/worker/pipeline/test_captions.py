from dataclasses import replace

import pytest

from coldopen.edit_list import Clip
from coldopen.progress import silent
from coldopen.spans import Span
from coldopen.structure.corrections import Corrections, Rewording
from coldopen.transcript import Word, text_of
from coldopen_models.speech.windows import RATE, pack
from coldopen_worker.pipeline.captions import hear_again, recaptioned, reworded


def said(text, start=0):
    """A word a second. One that ends in "~" is doubted."""
    return tuple(
        Word(f" {word.rstrip('~')}", at, at + 1, 0.3 if word.endswith("~") else 0.9)
        for at, word in enumerate(text.split(), start)
    )


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("Just book a meme with Cynthia.", "Just book a meeting with Synthesia.", None),
        ("We use open a eye for that.", "We use OpenAI for that.", None),
        ("It is alot of work.", "It is a lot of work.", None),
        ("It bent the girders there.", "It bent the gurgers~ there.", "It bent the girders there."),
        ("Ask tight water today.", "Ask Tidewater~ today.", "Ask Tidewater today."),
        ("It is work.", "It is hard work.", None),
        ("It is work.", "It is hard~ work.", "It is work."),
        ("It is the~ hard work.", "It is hard work.", None),
        ("It is, you know, hard work.", "It is, hard work.", "It is, you know, hard work."),
        ("My guest is here.", "My guest. Is here.", "My guest is here."),
        ("Ask tidewater now.", "Ask Tidewater now.", None),
        ("Boats sail west.", "boats sail west and", "Boats sail west."),
        ("The ferry left at dawn.", "Thanks for watching!", "The ferry left at dawn."),
        ("The ferry left at dawn.", "", "The ferry left at dawn."),
    ],
)
def test_the_second_hearing_changes_text_alone(first, second, expected):
    words = reworded(said(first), said(second), ["Tidewater"])
    assert text_of(words) == (expected or second)
    assert [replace(w, text="") for w in words] == [replace(w, text="") for w in said(first)]


def test_a_persons_correction_outranks_the_second_hearing():
    clip = Clip(said("Ask Jon about the fairy today.", 100), Span(0, 200))
    [better], captions = recaptioned(
        [clip],
        said("Ask Jon about the fairy today."),
        [said("Ask John about the ferry today.", 100)],
        (),
        None,
        Corrections((Rewording(101, 102, "Jon"),)),
    )
    assert better.text == text_of(captions) == "Ask Jon about the ferry today."
    assert captions[0].start == 0


def test_names_are_spelled_as_given_and_each_hearing_is_kept(
    sample, speech, english, files, monkeypatch
):
    windows = list(pack(english.voice.frames(speech[: 24 * RATE])))
    words = english.decoder("en").hear(windows).result()
    clips = [Clip(tuple(words), Span(0, 25))]

    def heard(*names):
        return text_of(*hear_again(sample, clips, english, "en", names, files, silent)())

    assert "Drizzleproof" not in heard()
    assert "Drizzleproof" in heard("Drizzleproof")
    monkeypatch.setattr(english, "clip_decoder", None)
    assert "Drizzleproof" in heard("Drizzleproof")
