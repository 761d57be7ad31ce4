import os
import subprocess
import sys

import huggingface_hub
import pytest

import recordings
from coldopen.errors import ModelUnavailableError
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen.transcript import text_of
from coldopen_models.hub import REVISIONS
from coldopen_models.speech import model_cache
from coldopen_models.speech.recognizer import Recognizer
from coldopen_models.speech.registry import OPENAI_MODELS
from coldopen_models.speech.windows import RATE, pack
from coldopen_worker.pipeline.transcription import transcribe

WARM = """
from coldopen.settings import Settings
from coldopen_models.speech.recognizer import Recognizer
Recognizer(Settings(model="tiny.en", device="cpu")).warm(lambda *report: print(*report))
"""


@pytest.fixture
def offline(monkeypatch):
    def refuse(*_, **__):
        raise ConnectionError("Name or service not known")

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", refuse)
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda *_: None)


def test_two_processes_fill_one_cache_which_then_needs_no_network(tmp_path, offline):
    name = model_cache.prepared_name("tiny.en", "onnx")
    (tmp_path / f"models/{name}.draft/left-by-a-crash").mkdir(parents=True)
    environment = os.environ | {"COLDOPEN_CACHE_DIR": str(tmp_path)}
    both = [
        subprocess.Popen([sys.executable, "-c", WARM], env=environment, stdout=subprocess.PIPE)
        for _ in range(2)
    ]
    reports = b"".join(process.communicate()[0] for process in both)
    assert [process.returncode for process in both] == [0, 0]
    assert b"download 1.0" in reports
    assert sum(path.is_dir() for path in (tmp_path / "models").iterdir()) == 1
    assert Recognizer(Settings(model="tiny.en", device="cpu", cache_dir=tmp_path)).only_language()


@pytest.mark.parametrize(
    ("model", "advice"),
    [("tiny", "COLDOPEN_MODEL"), ("owner/name", "COLDOPEN_MODEL"), ("huge", r"one of tiny, base")],
)
def test_a_missing_model_says_how_to_supply_it(tmp_path, offline, model, advice):
    with pytest.raises(ModelUnavailableError, match=advice):
        Recognizer(Settings(model=model, cache_dir=tmp_path)).warm()


def test_a_damaged_model_is_named(tmp_path):
    (tmp_path / "model.bin").write_bytes(b"")
    with pytest.raises(ModelUnavailableError, match="did not load"):
        Recognizer(Settings(model=str(tmp_path), device="cpu")).warm()


def test_a_folders_name_follows_its_weights(tmp_path):
    recognizer = Recognizer(Settings(model=str(tmp_path)))
    (tmp_path / "model.bin").write_bytes(b"")
    before = recognizer.name
    os.utime(tmp_path / "model.bin", (1, 1))
    assert recognizer.name != before and "/" not in before


def test_each_devices_default_has_a_name_of_its_own():
    cpu, gpu = (Recognizer(Settings(device=device)).name for device in ("cpu", "cuda"))
    assert "base.en" in cpu and "turbo" in gpu and "base" not in gpu


def test_every_named_model_has_a_pinned_revision():
    assert all(len(REVISIONS[f"openai/whisper-{name}"]) == 40 for name in OPENAI_MODELS)


def test_ctranslate2_hears_what_onnx_runtime_does(speech, multilingual, files, tmp_path):
    """The GPU's engine and its conversion, run on the CPU."""
    folder = model_cache.locate("tiny", "ctranslate2", Settings().cache_dir, silent)
    ready = Recognizer(Settings(model=str(folder), device="cpu"))
    path = recordings.write(tmp_path / "a.wav", speech[: 12 * RATE])
    theirs = transcribe(path, ready, files, silent)
    ours = transcribe(path, multilingual, files.under("other"), silent)
    assert theirs.language == ours.language == "en"
    assert "sample episode" in text_of(theirs.words)
    ends = [next(w.end for w in t.words if "synthetic" in w.text) for t in (theirs, ours)]
    assert ends[0] == pytest.approx(ends[1], abs=0.15)

    # A last window can be a single frame, and unclear, which also asks whether it is sung.
    window = next(pack(ready.voice.frames([speech[: 3 * RATE]])))[20:21]
    window.voice[:] = 0.5
    for recognizer in (ready, multilingual):
        assert len(recognizer.decoder("en").hear([window]).result()) < 3
