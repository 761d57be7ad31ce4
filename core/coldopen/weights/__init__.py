"""What `coldopen train` has fitted for ranking passages and finding chapters and scenes."""

from pathlib import Path

CHAPTERS_FOLDER = Path(__file__).with_name("chapters")
RANKING_FILE = Path(__file__).with_name("ranking.json")
SCENES_FILE = Path(__file__).with_name("scenes.json")
