"""Which of a file's sound tracks make up the episode, and how they keep time with its picture."""

from dataclasses import dataclass

import av
from av.container import InputContainer
from av.stream import Disposition

from coldopen.errors import BadInputError

# Versions of the programme, as against parts of it.
ALTERNATIVES = (
    Disposition.comment
    | Disposition.dub
    | Disposition.hearing_impaired
    | Disposition.karaoke
    | Disposition.visual_impaired
)
UNSTATED = (None, "und")
# A player follows the timestamps of these containers. In the others it counts samples.
STAMPED_FORMATS = {"flv", "matroska", "mov", "mpeg", "mpegts"}
JITTER_SECONDS = 0.1
# A longer step that no stated length vouches for is a new clock, as in joined broadcast streams.
LONGEST_UNVOUCHED_GAP_SECONDS = 60


def format_of(container: InputContainer) -> str:
    return container.format.name.partition(",")[0]


def episode_tracks(container: InputContainer) -> list[av.AudioStream]:
    """The main track, then the others that are heard with it, such as one for each speaker."""
    if not container.streams.audio:
        raise BadInputError("This file has no sound track.")
    tracks = [track for track in container.streams.audio if track.codec_context is not None]
    if not tracks:
        raise BadInputError("This file's sound is in a format that cannot be decoded.")
    main = next((track for track in tracks if track.disposition & Disposition.default), tracks[0])
    others = [t for t in tracks if t is not main and not t.disposition & ALTERNATIVES]
    if main.language not in UNSTATED:
        others = [track for track in others if track.language in (main.language, *UNSTATED)]
    return [main, *others]


def has_picture(container: InputContainer) -> bool:
    return any(not s.disposition & Disposition.attached_pic for s in container.streams.video)


@dataclass(frozen=True, slots=True)
class Clock:
    """Tells from its timestamp when a packet plays later than the sound before it ends."""

    unit: float  # Seconds a step of the timestamps.
    origin: float  # Where the file's first stream starts.
    vouched: float  # The length that the file states.

    @classmethod
    def of(cls, container: InputContainer, track: av.AudioStream) -> "Clock | None":
        name = format_of(container)
        if name not in STAMPED_FORMATS or not track.time_base:
            return None
        # The length of an MPEG stream is itself read from its timestamps.
        stated = 0 if name.startswith("mpeg") else container.duration or 0
        return cls(float(track.time_base), (container.start_time or 0) / 1e6, stated / 1e6)

    def gap(self, pts: int, seconds: float) -> float:
        """The silence before a packet that counting alone would put at that time."""
        due = pts * self.unit - self.origin
        if due - seconds > JITTER_SECONDS and (
            due <= self.vouched or due - seconds <= LONGEST_UNVOUCHED_GAP_SECONDS
        ):
            return due - seconds
        return 0.0
