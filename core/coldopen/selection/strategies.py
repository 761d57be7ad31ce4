"""How each style chooses: rate the sentences, weigh the clips, draft trailers, and judge them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from coldopen.columns import Columns, Flags, Indices, Numbers
from coldopen.limits import MAX_TRAILER_SECONDS, MIN_TRAILER_SECONDS
from coldopen.options import Options
from coldopen.selection import ranking
from coldopen.selection.assembly import Assembler, Draft, best_by_length, finalists
from coldopen.selection.candidates import Candidates
from coldopen.selection.config import MAX_PAUSE_SECONDS, RUNNERS_UP, SelectionConfig
from coldopen.selection.critic import Critic, Verdict
from coldopen.selection.merits import Merits
from coldopen.selection.ranking import ADVERTISES, INTRODUCES, STARTS
from coldopen.selection.redundancy import Redundancy
from coldopen.selection.subject import Subjects
from coldopen.spans import Range
from coldopen.styles import WITH_LEAD, Style

_STARTS = 250  # So that the work does not grow with the episode.
_CLIPS = 450
_PLACE_SECONDS, _CUTS_A_PLACE = 30, 3
_LEADS_A_STEP = 4
_OVERVIEW_ROWS = 4


@dataclass(frozen=True, slots=True)
class Pick:
    sentences: Range
    is_lead: bool = False  # It says what the episode is about.
    skipped: int = 0  # Words dropped from its start,
    dropped: int = 0  # and from its end.
    suggested: bool = False


@dataclass(frozen=True, slots=True)
class Choice:
    picks: tuple[Pick, ...]  # In playing order.
    runners_up: tuple[Pick, ...] = ()
    verdict: Verdict | None = None


def length_range(seconds: float, config: SelectionConfig) -> tuple[float, float]:
    return (
        max(seconds * (1 - config.tolerance), min(seconds, MIN_TRAILER_SECONDS + 0.3)),
        min(seconds * (1 + config.tolerance), MAX_TRAILER_SECONDS - 1.5),
    )


class Chooser:
    def __init__(
        self,
        columns: Columns,
        language: str,
        options: Options,
        levels: Sequence[Flags],
        critic: Critic | None,
        config: SelectionConfig,
    ) -> None:
        self._columns, self._levels, self._critic, self._config = columns, levels, critic, config
        self._style, self._wanted = options.style, length_range(options.seconds, config)
        self._has_lead = self._style in WITH_LEAD
        self._redundancy = Redundancy(columns.texts)
        subjects = Subjects(columns.texts, language)
        on_subject = subjects.mentions(options.title, options.description)
        ratings = ranking.estimate(columns)
        self._merits = Merits(
            columns, ratings, subjects, on_subject, self._style, self._wanted[1], config
        )
        if critic:
            self._merits = replace(self._merits, ratings=self._read_stretches(critic))
            self._merits = replace(self._merits, ratings=self._read_openings(critic))

    def best(self) -> Choice:
        """Under the strictest rules that let the length be filled."""
        tried = []
        for level, usable in enumerate(self._levels):
            for strict in (True, False) if level == 0 else (False,):
                clips = self._clips(usable, strict)
                tried.append((clips, self._drafts(clips)))
                if tried[-1][1][0].seconds >= self._wanted[0]:
                    return self._judged(*tried[-1])
        return self._judged(*max(tried, key=lambda one: round(one[1][0].seconds)))

    def _clips(self, usable: Flags, strict: bool) -> Candidates:
        """The best clips of each length."""
        columns, config = self._columns, self._config
        goes_on = columns.pause_before <= MAX_PAUSE_SECONDS
        if strict:
            usable = usable & (self._merits.chance(ADVERTISES) < 0.5)
        elif self._style is Style.SOUNDBITE:  # It cannot leave a silence out.
            goes_on[:] = True
        rows = np.flatnonzero(usable)
        worth = np.maximum(
            self._merits.of_sentences, config.appeal * self._merits.chance(INTRODUCES)
        )
        ahead = np.convolve(worth, np.ones(3) / 3)[2:] + np.log(self._merits.chance(STARTS) + 1e-6)
        firsts = np.sort(rows[np.argsort(-ahead[rows], kind="stable")[:_STARTS]])
        clips = Candidates.starting_at(columns, firsts, usable & goes_on, self._wanted[1])
        clips = clips[clips.seconds >= strict * config.shortest_clip]
        if self._style is Style.SOUNDBITE:
            clips = clips[clips.seconds >= min(self._wanted[0], clips.seconds.max(initial=0))]
        return clips[self._shortlist(clips)]

    def _shortlist(self, clips: Candidates) -> Indices:
        merit = self._merits.as_moment(clips)
        # Otherwise the cuts of one moment would crowd out every other.
        places = self._columns.start[clips.first] // _PLACE_SECONDS
        varied = best_by_length(clips.seconds, merit, _CUTS_A_PLACE, places)
        best = varied[best_by_length(clips.seconds[varied], merit[varied], _CLIPS)[:_CLIPS]]
        return np.union1d(best, self._leads(clips)) if self._has_lead else best

    def _leads(self, clips: Candidates) -> Indices:
        merit = self._merits.as_moment(clips) + self._merits.lead_bonus(clips)
        return best_by_length(clips.seconds, merit, _LEADS_A_STEP)

    def _read_stretches(self, critic: Critic) -> Numbers:
        columns, merits, config = self._columns, self._merits, self._config
        leads = (merits.chance(INTRODUCES), config.lead_stretches)
        # What the introduction speaks of is the likeliest to go with it.
        overview = " ".join(columns.texts[row] for row in np.argsort(-leads[0])[:_OVERVIEW_ROWS])
        promise = merits.of_sentences + config.subject * merits.subjects.mentions(overview)
        moments = (promise**2, config.moment_stretches)
        worths = {Style.TRAILER: [leads, moments], Style.INTRO: [leads]}.get(self._style, [moments])
        return ranking.rate(columns, merits.ratings, worths, self._levels[0], critic, config)

    def _read_openings(self, critic: Critic) -> Numbers:
        """A reader who has seen what came before cannot tell that a stranger has not."""
        clips, merits, config = self._clips(self._levels[0], True), self._merits, self._config
        merit = merits.as_moment(clips) + self._has_lead * merits.lead_bonus(clips)
        best = {clips.first[row]: row for row in np.argsort(merit, kind="stable")}
        rows = sorted(best.values(), key=lambda row: -merit[row])[: config.openings]
        openings = []
        for row in rows:
            before = np.cumsum(self._columns.words[slice(*clips.ranges[row])])
            openings.append(clips.texts(row)[: np.searchsorted(before, config.opening_words) + 1])
        ratings = merits.ratings.copy()
        ratings[:, STARTS] -= config.unread / 2
        for first, read in zip(clips.first[rows], critic.rate(openings), strict=True):
            ratings[first, STARTS] = (merits.ratings[first, STARTS] + read[0, STARTS]) / 2
        return ratings

    def _drafts(self, clips: Candidates) -> list[Draft]:
        """The finalists; or the longest draft, if none has the length."""
        if not len(clips):
            return [Draft()]
        config, merits = self._config, self._merits
        worth, edges = merits.of_clips(clips), merits.edges(clips)
        assembler = Assembler(clips, worth, edges, merits.jumps(clips), self._redundancy)
        beam = [Draft()]
        if self._has_lead:
            bonus = merits.lead_bonus(clips)
            beam = [assembler.alone(row, bonus[row]) for row in self._leads(clips).tolist()]
        most = 1 if self._style is Style.SOUNDBITE else len(clips)
        drafts = assembler.fill(beam, self._wanted, most)
        if not self._critic:
            return drafts[:1]
        count = config.intro_finalists if self._style is Style.INTRO else config.finalists
        reserved = []
        leads = [d for d in beam if d.seconds <= config.brief_lead * self._wanted[1]]
        if leads and self._style is Style.TRAILER:
            filled = assembler.fill(leads, self._wanted, most)
            whole = [draft for draft in filled if draft.seconds >= self._wanted[0]]
            reserved = finalists(whole, clips, config.brief_finalists, config)
        return [*dict.fromkeys(finalists(drafts, clips, count - len(reserved), config) + reserved)]

    def _judged(self, clips: Candidates, drafts: list[Draft]) -> Choice:
        if not drafts[0].rows:
            return Choice(())
        config = self._config
        orders = [self._playing_order(clips, draft) for draft in drafts]
        verdicts: Sequence[Verdict | None] = [None] * len(drafts)
        if self._critic:
            verdicts = self._critic.judge([[*map(clips.texts, rows)] for rows in orders])
        introduces = self._merits.lead_bonus(clips) >= config.lead / 3
        is_lead = (introduces & (self._style is Style.TRAILER)) | (self._style is Style.INTRO)

        def picks(rows: Sequence[int]) -> tuple[Pick, ...]:
            return tuple(
                Pick(clips.ranges[r], bool(is_lead[r]), int(clips.skipped[r])) for r in rows
            )

        scores = [d.score + _approval(v, config) for d, v in zip(drafts, verdicts, strict=True)]
        best = int(np.argmax(scores))
        return Choice(
            picks(orders[best]), picks(self._runners_up(clips, orders[best])), verdicts[best]
        )

    def _playing_order(self, clips: Candidates, draft: Draft) -> list[int]:
        """The introduction comes first, after only what led up to it in the episode."""
        rows = sorted(draft.rows, key=clips.ranges.__getitem__)
        if self._style is not Style.TRAILER:
            return rows
        starts = self._columns.start[clips.first]
        far = starts < starts[draft.rows[0]] - self._config.run_up
        return sorted(rows, key=lambda row: bool(far[row]))

    def _runners_up(self, clips: Candidates, chosen: list[int]) -> list[int]:
        """Other passages, first those that are short enough for an editor to swap in."""
        merit = self._merits.of_clips(clips) + self._merits.edges(clips)
        fitting = clips.seconds <= self._wanted[1] / 2
        taken = list(chosen)
        for row in np.lexsort((-merit, ~fitting)).tolist():
            if len(taken) == len(chosen) + RUNNERS_UP:
                break
            if not any(self._redundancy.repeats(clips.ranges[row], clips.ranges[t]) for t in taken):
                taken.append(row)
        return taken[len(chosen) :]


def _approval(verdict: Verdict | None, config: SelectionConfig) -> float:
    if not verdict:
        return 0.0
    risk = sum(np.logaddexp(0, verdict[defect]) for defect in ("promo", "unsafe"))
    liked = config.publish * verdict["publish"] + config.pull * verdict["pull"]
    return float(liked - config.reject * verdict["reject"] - config.risk * risk)


def top_k(columns: Columns, style: Style, count: int, allowed: Flags) -> Choice:
    """PodSumm's rule: the sentences with the highest scores, and nothing else considered."""
    overview = style in WITH_LEAD
    order = np.argsort(-columns.score("overview" if overview else "hook"), kind="stable")
    rows = order[allowed[order]][: count + RUNNERS_UP].tolist()
    picks: list[Pick] = []
    for row in sorted(rows[:count]):
        follows = picks and picks[-1].sentences[1] == row
        joins = follows and columns.pause_before[row] <= MAX_PAUSE_SECONDS
        picks.append(Pick((picks.pop().sentences[0] if joins else row, row + 1), overview))
    return Choice(tuple(picks), tuple(Pick((row, row + 1), overview) for row in rows[count:]))
