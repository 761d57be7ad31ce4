from pathlib import Path

import pytest

import coldopen
import recordings
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.speech.recognizer import Recognizer


@pytest.fixture(scope="session")
def sample():
    """The synthetic three-minute episode that ships in the package, beside its script.txt."""
    return Path(coldopen.__file__).parent / "sample" / "episode.mp3"


@pytest.fixture(scope="session")
def english():
    return Recognizer(Settings(model="tiny.en", device="cpu"))


@pytest.fixture(scope="session")
def multilingual():
    return Recognizer(Settings(model="tiny", device="cpu"))


@pytest.fixture(scope="session")
def speech(sample):
    """The sample episode at 16 kHz."""
    return recordings.read(sample)


@pytest.fixture
def files(tmp_path):
    return Files.in_folder(tmp_path / "checkpoints")
