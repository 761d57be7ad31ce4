"""Finds where a clip's words are really said, by transcribing the audio around its times."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain

from coldopen.audio.reader import Audio
from coldopen.edit_list import CONTEXT_WORDS, Clip
from coldopen.spans import Span, merge
from coldopen.transcript import Word
from coldopen_models.speech.recognizer import Recognizer

# Seconds heard on each side of a clip, and how alike the texts must be. The second look finds
# clips that an inserted ad has moved, and asks more because it has more chances of a false match.
NEAR_LOOK = (4.0, 0.4)
FAR_LOOK = (60.0, 0.6)
EDGE_SECONDS = 1.0


def understands(recognizer: Recognizer, language: str) -> bool:
    return recognizer.only_language() in (None, language)


def find_clips(
    source: Audio,
    clips: Sequence[Clip],
    recognizer: Recognizer,
    language: str,
    margin: float,
    likeness: float,
) -> dict[Clip, Clip]:
    """Each clip that is heard within `margin` of its times, and that clip at measured times."""
    from coldopen_models.speech.matching import match

    spans = [Span(max(clip.start - margin, 0), clip.end + margin) for clip in clips]
    heard = _hear(source, spans, recognizer, language) if clips else []
    found = {}
    for clip, span in zip(clips, spans, strict=True):
        near = [word for word in heard if span.start < word.end and word.start < span.end]
        matched = match(clip.words, near)
        start, end = matched.words[0].start, matched.words[-1].end
        # A match at the very edge of what was heard may go on beyond it.
        inside = (not span.start or start > span.start + EDGE_SECONDS) and (
            end < span.end - EDGE_SECONDS
        )
        if inside and matched.likeness >= likeness:
            # A neighbour that was cut off may go unheard, so no word is no proof of silence.
            room = Span(
                max((word.end for word in near if word.end <= start), default=span.start and start),
                min((word.start for word in near if word.start >= end), default=end),
            )
            before = tuple(word for word in near if word.end <= start)[-CONTEXT_WORDS:]
            after = tuple(word for word in near if word.start >= end)[:CONTEXT_WORDS]
            found[clip] = replace(
                clip, words=matched.words, room=room, before=before, after=after, guessed=False
            )
    return found


def _hear(source: Audio, spans: list[Span], recognizer: Recognizer, language: str) -> list[Word]:
    from coldopen.audio.decode import read_speech
    from coldopen_models.speech.windows import FRAME_SECONDS, pack

    # Audio that two clips share is heard once, so that they agree on the cut between them.
    joined = [Span(s.start // FRAME_SECONDS * FRAME_SECONDS, s.end) for s in merge(spans)]
    decoder = recognizer.decoder(language)
    windows = [
        window
        for span, audio in zip(joined, read_speech(source, joined), strict=True)
        for window in pack(recognizer.voice.frames(audio, round(span.start / FRAME_SECONDS)))
    ]
    size = recognizer.batch_size(decoder, len(windows))
    batches = [decoder.hear(windows[at : at + size]) for at in range(0, len(windows), size)]
    return list(chain.from_iterable(batch.result() for batch in batches))
