"""What `coldopen train` has fitted for ranking passages and finding chapters and scenes, and
CMU Sphinx's model of English speech."""

from pathlib import Path

CHAPTERS_FOLDER = Path(__file__).with_name("chapters")
RANKING_FILE = Path(__file__).with_name("ranking.json")
SCENES_FILE = Path(__file__).with_name("scenes.json")
ACOUSTIC_MODEL_FILE = Path(__file__).with_name("aligner") / "acoustic_model.npz"
DICTIONARY_FILE = Path(__file__).with_name("aligner") / "dictionary.tsv.gz"
