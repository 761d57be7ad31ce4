import os
from pathlib import Path

import pytest

import coldopen
import recordings
from coldopen.settings import Settings
from coldopen.storage import Files
from coldopen_models.speech.recognizer import Recognizer

# Tests run side by side, and the threads of torch and BLAS would spin while they wait for a core.
os.environ.setdefault("OMP_NUM_THREADS", "1")
SLOWEST_FIRST = ("service", "dashboard", "models", "app", "worker")


def pytest_collection_modifyitems(items):
    """Short files come last, so that parallel workers end together. A folder's files stay side by
    side, so that each worker starts its servers once."""
    places = {Path(__file__).with_name(name): n for n, name in enumerate(SLOWEST_FIRST)}
    items.sort(key=lambda item: min(places.get(p, len(places)) for p in item.path.parents))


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


@pytest.fixture(scope="module")
def cache(tmp_path_factory):
    """A cache of this module's own, but for the models, which are prepared once for all tests."""
    folder, models = tmp_path_factory.mktemp("cache"), Settings().cache_dir / "models"
    models.mkdir(parents=True, exist_ok=True)
    (folder / "models").symlink_to(models)
    return folder


@pytest.fixture
def files(tmp_path):
    return Files.in_folder(tmp_path / "checkpoints")
