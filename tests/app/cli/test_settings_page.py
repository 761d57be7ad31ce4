import runpy
from pathlib import Path

ROOT = Path(__file__).parents[3]


def test_the_settings_page_is_current(capsys):
    runpy.run_path(str(ROOT / "scripts/settings_page.py"))
    assert (ROOT / "docs/settings.md").read_text("utf-8") == capsys.readouterr().out
