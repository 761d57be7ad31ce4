"""How every MP3 is encoded, and how it reaches the disk."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

import av
from av.container import OutputContainer

from coldopen.audio.decode import FULL_RATE
from coldopen.errors import ColdopenError

BIT_RATE = 128_000
LAME_EFFORT = "7"  # Half the time of LAME's default.


@contextmanager
def open_mp3(
    target: Path | IO[bytes], tags: dict[str, str]
) -> Iterator[tuple[OutputContainer, av.AudioStream]]:
    """A tagged file and its sound stream, whose encoder is flushed at the end."""
    # Windows and many car players read no later version of the tags.
    with av.open(target, "w", "mp3", container_options={"id3v2_version": "3"}) as file:
        file.metadata.update(tags)
        options = {"compression_level": LAME_EFFORT}
        sound = file.add_stream("libmp3lame", FULL_RATE, options, bit_rate=BIT_RATE)
        assert isinstance(sound, av.AudioStream)
        yield file, sound
        file.mux(sound.encode(None))


@contextmanager
def atomic_write(output: Path) -> Iterator[Path]:
    """A draft to write to, which takes the output's place only when it is whole."""
    draft = output.absolute().with_name(f".{secrets.token_hex(8)}.part")
    try:
        yield draft
        draft.replace(output)
    except OSError as error:
        raise ColdopenError(f"Could not write {output}: {error.strerror or error}.") from error
    finally:
        draft.unlink(missing_ok=True)
