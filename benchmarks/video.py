"""Times the video of a minute's trailer in each shape: python benchmarks/video.py [EPISODE]"""

import sys
import tempfile
import time
from pathlib import Path

from tables import table

import coldopen
from coldopen.options import Options
from coldopen.styles import Aspect
from coldopen.video.render import render_video
from coldopen_app.cli import inputs


def main(episode: Path) -> None:
    settings, pipeline = inputs.start(None)
    with tempfile.TemporaryDirectory() as folder:
        sound, output = Path(folder, "trailer.wav"), Path(folder, "trailer.mp4")
        trailer = pipeline.trailer(episode, sound, Options(), inputs.audio_cache(episode, settings))

        def timed(aspect: Aspect) -> list[str]:
            clocks = time.perf_counter, time.process_time
            began = [clock() for clock in clocks]
            render_video(trailer, sound, output, aspect, episode.stem, episode=episode)
            took = [clock() - start for clock, start in zip(clocks, began, strict=True)]
            return [aspect, *(f"{figure:.1f}" for figure in (*took, output.stat().st_size / 1e6))]

        title = f"A trailer of {trailer.captions.duration:.0f} s"
        table(title, ["Shape", "Seconds", "CPU seconds", "MB"], map(timed, Aspect))


if __name__ == "__main__":
    sample = Path(coldopen.__file__).parent / "sample/episode.mp3"
    main(Path(sys.argv[1]) if sys.argv[1:] else sample)
