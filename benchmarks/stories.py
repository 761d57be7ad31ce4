"""Times what stories, scenes and chapters add to a job from audio.

Usage: python benchmarks/stories.py EPISODE

They read the scores that every trailer needs anyway, so their own code is all that they add. It is
timed in a new process, with its imports, as the command line pays for it.
"""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from coldopen.cache import latest_analysis
from coldopen.settings import Settings
from coldopen.storage import Files

COLDOPEN = Path(sys.executable).with_name("coldopen")


def added(folder: Path) -> None:
    import coldopen.columns  # noqa: F401 A trailer imports this, and NumPy, regardless.

    analysis = latest_analysis(Files.in_folder(folder))
    assert analysis
    began = time.perf_counter()
    from coldopen.structure.chapters.starts import chapter_starts
    from coldopen.structure.scenes.segmentation import scene_starts
    from coldopen.structure.stories import story_spans

    story_spans(analysis.sentences)
    chapter_starts(analysis.sentences, analysis.language)
    scene_starts(analysis.sentences, analysis.language)
    cuts = time.perf_counter() - began

    from coldopen.edit_list import EditList
    from coldopen.results.trailer import describe_analysis

    describe_analysis(analysis, EditList((), method=""))
    print(json.dumps([analysis.duration, cuts, time.perf_counter() - began]))


def main(episode: Path) -> None:
    with tempfile.TemporaryDirectory() as name:
        cache = Path(name)
        (cache / "models").symlink_to(Settings().cache_dir / "models")
        command = [COLDOPEN, "trailer", episode, "-o", cache / "trailer.mp3"]
        began = time.perf_counter()
        subprocess.run(
            ["env", f"COLDOPEN_CACHE_DIR={cache}", *command], check=True, stdout=subprocess.DEVNULL
        )
        job = time.perf_counter() - began
        [folder] = (cache / "episodes").iterdir()
        duration, cuts, whole = json.loads(subprocess.check_output([*sys.orig_argv[:2], folder]))
    print(f"A trailer of {duration / 60:.0f} minutes of audio took {job:.1f} s.")
    print(f"Story spans, chapter starts and scene starts: {cuts:.3f} s, {cuts / job:.2%}.")
    print(f"With titles, scene details and the arc too: {whole:.3f} s, {whole / job:.2%}.")


if __name__ == "__main__":
    path = Path(sys.argv[1])
    added(path) if path.is_dir() else main(path)
