"""Every hand-set number of selection. docs/model-card.md says what each rule is worth."""

from dataclasses import dataclass

OPENING_SECONDS = 720  # Of speech. An intro comes from no later than this.
MAX_PAUSE_SECONDS = 2.5  # A longer silence is cut out.
RUNNERS_UP = 5


@dataclass(frozen=True, slots=True)
class SelectionConfig:
    tolerance: float = 0.075  # Of the length. The rest of the promised 10% is for the cuts.

    # Leaving out a good sentence costs little and airing an ad costs a lot, so doubt is enough.
    promo_doubt: float = 0.1
    ad_break: float = 180.0  # Promos closer than this are taken for the two ends of one.
    pre_roll: float = 300.0  # Until then, what lies between two is more likely the introduction.
    unsafe_doubt: float = 0.04
    narrative: float = 0.5  # The narrativity from which an episode is a story, and has an ending.
    ending: float = 0.25  # The share of its story's words that would give it away.

    # How much the critic reads.
    stretch_words: int = 200
    moment_stretches: int = 9
    lead_stretches: int = 3
    openings: int = 20  # Clips' first words, read with nothing before them.
    opening_words: int = 30
    finalists: int = 10
    intro_finalists: int = 4
    critic_share: float = 0.75  # Of a rating's log odds. The scorer knows more, and has the rest.
    unread: float = 0.7  # Log odds off each rating of a sentence that the critic has not read.

    # A draft's score. Edges count by their log probability, and the rest by its share of the time.
    start: float = 1.2
    end: float = 0.9
    appeal: float = 8.0
    lead: float = 3.0  # For how clearly the first clip says what the episode is about.
    who: float = 1.0  # And for naming the guest or the subject.
    subject: float = 3.0  # For the words of the title and the description.
    # What a cut costs: the less its clips share, the further it jumps, and if it jumps back.
    related: float = 0.15  # The cosine from which two clips are on one subject.
    unrelated: float = 2.2
    distance: float = 0.5
    near_seconds: float = 250.0
    backward: float = 1.5
    shortest_clip: float = 5.0
    run_up: float = 120.0  # Seconds before an introduction in which a clip still plays before it.

    # Mumbling, crosstalk and music under speech all show as words that the recogniser doubts.
    clear_confidence: float = 0.8
    mumbling: float = 6.0
    slow_words_per_second: float = 1.8  # Below it a clip is mostly dead air or music.
    # Where speech runs on, a cut can take a syllable too many or too few.
    clean_pause: float = 0.15
    run_on: float = 0.2
    edge_confidence: float = 0.5  # Beside a word below it, such a cut fails five times as often.
    doubted_edge: float = 0.4
    mid_sentence: float = 4.0  # For an edge with no full stop before it, or no capital after.

    # The choice among the finalists, and when a person should listen.
    # A draft with no cut scores best, but the critic finds more to like among those with one.
    brief_finalists: int = 7  # Of a trailer's. Their lead leaves room for a moment:
    brief_lead: float = 0.56  # it takes at most this share of the length.
    repeat: float = 1.0  # Off a draft for each finalist that has one of its moments already.
    # The critic's log odds, against the draft's own score.
    publish: float = 6.0
    pull: float = 18.0
    reject: float = 1.5
    risk: float = 18.0  # Of a promo or unsafe talk.
    # The critic's log odds that a producer would publish it.
    review_below: float = 0.5
    unclear_words: float = 0.65  # The recogniser's mean confidence.


DEFAULT = SelectionConfig()
