"""A client's own sounds, which its trailers and shows name as intro, bed or outro."""

import hashlib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Self

import av

from coldopen.audio.decode import FULL_RATE
from coldopen.audio.resample import to_frame
from coldopen.audio.show_sound import PARTS, Part, ShowSound, read_sound, speech_seconds
from coldopen.cache import key
from coldopen.errors import BadInputError, ConflictError
from coldopen.limits import MAX_SOUNDS
from coldopen.options import SoundOptions
from coldopen.storage import Files, reaching_storage

_AUDIO, _FACTS = "sound.flac", "sound.json"


@dataclass(frozen=True, slots=True)
class Sound:
    id: str
    name: str
    seconds: float  # Without the silence at its ends.


@dataclass(frozen=True, slots=True)
class Loaded:
    sound: ShowSound
    ids: dict[Part, str]  # Of those that were found.
    warnings: tuple[str, ...]


def ids_in(options: SoundOptions) -> dict[Part, str]:
    return {part: id for part in PARTS if (id := getattr(options, part))}


@dataclass(frozen=True)
class SoundLibrary:
    files: Files

    @classmethod
    def of(cls, store: Files, client: str) -> Self:
        return cls(store.under(f"sounds/{key(client)}"))

    def find(self, id: str) -> Sound | None:
        return self.files.under(id).load(_FACTS, Sound)

    def all(self) -> list[Sound]:
        """Oldest first."""
        ids = (name.partition("/")[0] for name in self.files.names() if name.endswith(_FACTS))
        return [*filter(None, map(self.find, ids))]

    def add(self, path: Path, name: str) -> Sound:
        """Only what a trailer can use of it is kept. The same sound again keeps its id."""
        samples = read_sound(path)
        id = hashlib.sha256(samples.tobytes()).hexdigest()[:24]
        if not self.find(id) and len(self.all()) >= MAX_SOUNDS:
            raise ConflictError(f"You have {MAX_SOUNDS} sounds; delete one first.")
        with reaching_storage(), TemporaryDirectory() as folder:
            with av.open(flac := Path(folder, _AUDIO), "w") as file:
                stream = file.add_stream("flac", FULL_RATE)
                assert isinstance(stream, av.AudioStream)
                frame = to_frame(samples / abs(samples).max(), FULL_RATE)
                file.mux(stream.encode(frame) + stream.encode(None))
            self.files.under(id).write(_AUDIO, flac)
        sound = Sound(id, name, round(samples.shape[1] / FULL_RATE, 3))
        self.files.under(id).save(_FACTS, sound)
        return sound

    def delete(self, id: str) -> None:
        self.files.under(id).clear()

    def check(self, ids: Mapping[Part, str], seconds: float) -> float:
        """The time that they leave for speech. Refuses what a worker would fail on."""
        lengths = dict.fromkeys(PARTS, 0.0)
        for part, id in ids.items():
            if not (sound := self.find(id)):
                raise BadInputError(f"The {part} is none of your sounds; add it at /v1/sounds.")
            lengths[part] = sound.seconds
        return speech_seconds(seconds, *lengths.values())

    def load(self, ids: Mapping[Part, str]) -> Loaded:
        """One that has been deleted is left out: its owner wants it used no more."""
        with reaching_storage(), TemporaryDirectory() as folder:
            found = {
                part: id
                for part, id in ids.items()
                if self.files.under(id).provide(_AUDIO, Path(folder, part))
            }
            sound = ShowSound.read({part: Path(folder, part) for part in found})
        gone = (f"The {part} was left out: it has been deleted." for part in ids.keys() - found)
        return Loaded(sound, found, tuple(sorted(gone)))
