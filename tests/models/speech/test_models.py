import json
import os
import subprocess
import sys
from functools import partial
from types import SimpleNamespace
from unittest import mock

import huggingface_hub
import ml_dtypes
import pytest
from faster_whisper.tokenizer import Tokenizer
from safetensors.numpy import load_file, save_file

import recordings
from coldopen.errors import ModelUnavailableError
from coldopen.progress import silent
from coldopen.settings import Settings
from coldopen.transcript import text_of
from coldopen_models.hub import REVISIONS, fetch
from coldopen_models.speech import model_cache
from coldopen_models.speech.ctranslate2_backend import gpu_batch_windows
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


def test_a_folder_without_a_model_is_not_blamed_on_the_network(tmp_path):
    (tmp_path / "pytorch_model.bin").touch()
    with pytest.raises(ModelUnavailableError, match=r"holds no Whisper model.*safetensors"):
        Recognizer(Settings(model=str(tmp_path), device="cpu")).warm()


def test_a_tuned_model_as_a_trainer_saves_it(speech, files, tmp_path):
    """In shards of bfloat16, with no tokenizer, no preprocessor and no suppressed tokens."""
    weights, config = (
        fetch("openai/whisper-tiny", name, silent) for name in ("model.safetensors", "config.json")
    )
    tensors = [(name, t.astype(ml_dtypes.bfloat16)) for name, t in load_file(weights).items()]
    for shard in (1, 2):
        save_file(dict(tensors[shard % 2 :: 2]), tmp_path / f"model-{shard}-of-2.safetensors")
    rules = {"suppress_tokens": [], "begin_suppress_tokens": None}
    (tmp_path / "config.json").write_text(json.dumps(json.loads(config.read_bytes()) | rules))
    recognizer = Recognizer(Settings(model=str(tmp_path), device="cpu", cache_dir=tmp_path))
    path = recordings.write(tmp_path / "a.wav", speech[: 6 * RATE])
    assert "sample episode" in text_of(transcribe(path, recognizer, files, silent).words)


def test_a_models_name_on_the_hub_is_the_same_model():
    short, full = (Recognizer(Settings(model=name)) for name in ("base", "openai/whisper-base"))
    assert short.name == full.name


def test_gpu_batches_fit_the_free_memory():
    turbo = 1.6e9
    assert [gpu_batch_windows(free * 1e9, turbo) for free in (0, 2, 6.4, 78)] == [1, 2, 8, 32]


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

    # Left to itself, CTranslate2 stops after 224 tokens, which 30 s of Hindi can exceed.
    backend = ready._backend(str(folder), silent)
    tokenizer = Tokenizer(backend.vocabulary, True, "transcribe", "en")
    model = backend._whisper.model
    endless = SimpleNamespace(
        generate=partial(model.generate, suppress_tokens=[-1, *range(tokenizer.eot, 51_865)]),
        **{name: getattr(model, name) for name in ("align", "detect_language", "device", "encode")},
    )
    encoded = backend.encode(next(pack(ready.voice.frames(speech[: 3 * RATE]))))
    with mock.patch.object(backend._whisper, "model", endless):
        assert len(backend.decode([encoded], tokenizer)[0].tokens) > 400

    # A last window can be a single frame, and unclear, which also asks whether it is sung.
    window = next(pack(ready.voice.frames(speech[: 3 * RATE])))[20:21]
    window.voice[:] = 0.5
    for recognizer in (ready, multilingual):
        assert len(recognizer.decoder("en").hear([window]).result()) < 3
