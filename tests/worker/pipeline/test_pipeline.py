from dataclasses import replace

import pytest

from coldopen.options import Options
from coldopen.selection.exclusions import Avoid
from coldopen.settings import Settings
from coldopen_worker.pipeline import pipeline


@pytest.mark.parametrize("found", ["suicide", "Blockedname"])
def test_what_only_the_second_hearing_finds_is_left_out(
    sample, files, tmp_path, monkeypatch, found
):
    rendered = []

    def recaptioned(clips, captions, *_):
        rendered.append(clips)
        misheard = rendered[0][0].words[3]

        def better(clip):
            words = (replace(w, text=f" {found}") if w == misheard else w for w in clip.words)
            return replace(clip, words=tuple(words))

        return tuple(map(better, clips)), captions

    monkeypatch.setattr(pipeline, "recaptioned", recaptioned)
    trailer = pipeline.Pipeline(Settings(model="tiny.en", device="cpu")).trailer(
        sample, tmp_path / "out.mp3", Options(seconds=20), files, avoid=Avoid(("blockedname",))
    )
    assert len(rendered) == 2
    assert not any(found in clip.text for clip in trailer.edit.clips)
