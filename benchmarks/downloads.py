"""Times the API's downloads for a short and a long episode: each the first time, and again.

Usage: python benchmarks/downloads.py
"""

from harness import SAMPLE, deployed, long_episode
from tables import table
from timing import timed

DOWNLOADS = (
    *("analysis", "words", "transcript.srt", "transcript.txt?promos=false", "chapters.json"),
    *("chapters.mp3", "stories/1.mp3", "arc.svg", "soundbites", "trailer.m4a", "handoff.zip"),
)


def main() -> None:
    with deployed(None, THREADS="") as site:
        site.restart("serve")  # Now on every core.
        client = site.operator
        client.done(short := client.submit(SAMPLE, language="en"))
        words = client.get(f"{short}/transcript.json").json()["segments"]
        audio, transcript = long_episode(site.folder, words)
        upload = {"file": audio.read_bytes(), "transcript": transcript}
        client.done(long := client.submit(upload, language="en"))

        def twice(path: str) -> str:
            return "; ".join(f"{timed(site, 'GET', path)[0]:.2f}" for _ in range(2))

        table(
            "Seconds: first; again",
            ["", "3 minutes", "4 hours"],
            (
                [f"`{name}`", twice(f"{short}/{name}"), twice(f"{long}/{name}")]
                for name in DOWNLOADS
            ),
        )


if __name__ == "__main__":
    main()
