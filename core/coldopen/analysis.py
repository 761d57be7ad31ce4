"""An episode's sentences and what the scorer makes of each."""

from dataclasses import dataclass

from coldopen.transcript import Timing, Utterance

YES = 0.5  # The score from which a sentence counts as a promo, housekeeping or story.


@dataclass(frozen=True, slots=True)
class Scores:
    """Each lies in 0..1."""

    overview: float = 0.0  # It tells a newcomer what the episode is about.
    hook: float = 0.0  # It belongs in a teaser.
    promo: float = 0.0  # It is part of an advertisement or a plug.
    story: float = 0.0  # It is part of a narrative.
    boundary: float = 0.0  # A new subject starts with it.
    housekeeping: float = 0.0  # It is a greeting, a credit or standing wording.
    opens: float = 0.0  # A clip that a producer would take starts with it.
    closes: float = 0.0  # One ends with it.
    independent: float = 0.0  # It needs nothing that was said before.
    conclusive: float = 0.0  # It finishes a thought.
    centrality: float = 0.0  # Its words are those of the episode as a whole.
    quote: float = 0.0  # It works with nothing before or after it.
    who: float = 0.0  # It names the guest or the subject.
    unsafe: float = 0.0  # A platform would not autoplay it. Only a weak hint.


@dataclass(frozen=True, slots=True)
class Sentence(Utterance):
    scores: Scores = Scores()


@dataclass(frozen=True, slots=True)
class Analysis:
    sentences: tuple[Sentence, ...]
    language: str
    duration: float
    method: str  # What scored the sentences.
    timing: Timing = "words"
    warnings: tuple[str, ...] = ()
    title: str = ""  # The episode's, as it was known then.
