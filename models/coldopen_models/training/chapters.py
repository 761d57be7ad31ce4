"""Fits what chapters need: English usage, the network that rates a start, and the titles."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from random import Random

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, pad

from coldopen.structure.chapters.features import Features, cues_in
from coldopen.structure.chapters.network import STEPS
from coldopen.text.english import CUES_FILE, NETWORK_FILE, USAGE_FILE, VECTORS_FILE, write_table
from coldopen.text.languages import ENGLISH
from coldopen.text.terms import terms
from coldopen_models.datasets.bench import Bench
from coldopen_models.datasets.corpus import Record
from coldopen_models.training import titles, usage

_CUES, _CUE_WIDTH, _WIDTH = 6000, 24, 48
_EPISODES_A_SHOW, _CHAPTERED_EPISODES_A_SHOW = 22, 80
_BULLETIN = "Changelog News"  # One voice reads a list, so it has no turns to learn from.
_SOUND_NOTE = re.compile(r"\\?\[[^\]]{0,60}\]")
_MIN_TURNS = 10
_ANSWER_WORDS, _LONG_TURN_WORDS = 80, 150
# How far off a chapter's start may be. The Changelog's are placed by interpolation.
_EXACT_WORDS, _ROUGH_WORDS = 15, 150
_CHAPTER_WEIGHT, _ROUGH_WEIGHT, _ROLE_WEIGHT = 0.1, 0.05, 8.0
_WORDLESS_SHARE = 0.12  # Of the episodes, which are also seen as another language's would be.
_PASSES, _WARM_UP_STEPS = 4, 50
_CUE_DROPOUT = 0.5


@dataclass(frozen=True)
class Talk:
    """An episode with what its transcript's turns and its creator's chapters say of it."""

    texts: Sequence[str]
    roles: Tensor | None  # A row a sentence.
    nearness: Tensor  # A row a chapter: the log likelihood of its start, given each sentence.
    weight: float


class Network(nn.Module):
    """`structure.chapters.network` in torch. The first head rates a start; the others, roles."""

    def __init__(self, cues: int, numbers: int, roles: int) -> None:
        super().__init__()
        self.cues = nn.EmbeddingBag(cues, _CUE_WIDTH, mode="sum")
        nn.init.normal_(self.cues.weight, std=0.05)
        self.first = nn.Linear(_CUE_WIDTH + numbers, _WIDTH)
        self.layers = nn.ModuleList(nn.Linear(3 * _WIDTH, _WIDTH) for _ in STEPS)
        self.heads = nn.Linear(_WIDTH, 1 + roles)

    def forward(self, found: Features, dropout: float = 0.0) -> Tensor:
        cues, counts, numbers = map(torch.from_numpy, (found.cues, found.counts, found.numbers))
        kept = (torch.rand(len(cues)) >= dropout) / (1 - dropout)
        wording = self.cues(cues, counts.cumsum(0) - counts, kept) / (counts[:, None] + 1).sqrt()
        state = self.first(torch.cat([wording - wording.mean(0), numbers], 1))
        for layer, step in zip(self.layers, STEPS, strict=True):
            padded = pad(state, (0, 0, step, step))
            seen = torch.cat([padded[: -2 * step], state, padded[2 * step :]], 1)
            state = state + layer(seen).relu()
        logits: Tensor = self.heads(state)
        return logits


def fit(bench: Bench, folder: Path) -> None:
    table = usage.count(bench)
    write_table(folder / USAGE_FILE, usage.HEADER, table)
    np.save(folder / VECTORS_FILE, usage.vectors(sorted(table)))
    records = [
        *_balanced(bench.records("train/changelog", "train/metamuse")),
        *bench.records("train/devtoolsfm", "train/bitcoin"),
    ]
    fit_network([*map(talk_of, records)], folder, bench)
    titled = [
        r for r in bench.records("train/genres") if r["language"] == ENGLISH and r.get("chapters")
    ]
    titles.fit(titles.titled_episodes(titled), folder)


def fit_network(talks: Sequence[Talk], folder: Path, bench: Bench) -> Network:
    """`folder` holds the usage table and its vectors already."""
    torch.manual_seed(0)
    random = Random(0)
    talks = [talk for talk in talks if talk.roles is not None or len(talk.nearness)]
    spread = Counter(
        cue for talk in talks for cue in {c for text in talk.texts for c in cues_in(terms(text))}
    )
    names = sorted(sorted(spread), key=spread.__getitem__, reverse=True)[:_CUES]
    cues = {cue: row for row, cue in enumerate(names)}
    wordless = random.sample(talks, round(_WORDLESS_SHARE * len(talks)))
    examples = [(Features.of(talk.texts, cues, folder), talk) for talk in talks]
    examples += [(Features.of(talk.texts, {}, None), talk) for talk in wordless]
    schedule = [one for _ in range(_PASSES) for one in random.sample(examples, len(examples))]

    roles = next(talk.roles.shape[1] for talk in talks if talk.roles is not None)
    network = Network(len(cues), examples[0][0].numbers.shape[1], roles)
    table, *rest = network.parameters()
    groups = [{"params": [table], "lr": 2e-2}, {"params": rest, "lr": 3e-3}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.3, fused=True)
    rates = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP_STEPS, 1 - step / len(schedule))
    )
    for found, talk in bench.each(schedule):
        torch.autograd.backward(_loss(network(found, _CUE_DROPOUT), talk))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
        rates.step()

    (folder / CUES_FILE).write_text("".join(f"{cue}\n" for cue in names), "utf-8")
    tensors = {name: tensor.half().numpy() for name, tensor in network.state_dict().items()}
    np.savez(folder / NETWORK_FILE, **tensors)
    return network


def _loss(logits: Tensor, talk: Talk) -> Tensor:
    """Sentences compete within an episode, since shows differ in how many chapters they mark."""
    loss = -talk.weight * (talk.nearness + logits[:, 0].log_softmax(0)).logsumexp(1).sum()
    if talk.roles is None:
        return loss
    return loss + _ROLE_WEIGHT * binary_cross_entropy_with_logits(logits[:, 1:], talk.roles)


def talk_of(record: Record) -> Talk:
    teaser = record.get("cold_open_turns") or ()
    said = [
        (index, turn["speaker"], text)
        for index, turn in enumerate(record["turns"])
        if index not in teaser
        for text in re.split(r"(?<=[.?!])\s+", _SOUND_NOTE.sub(" ", turn["text"]).strip())
        if text
    ]
    texts = [text for _, _, text in said]
    turns = [[text for _, _, text in own] for _, own in groupby(said, lambda row: row[1])]
    roles = torch.tensor([*_roles(turns)]).float() if len(turns) > _MIN_TURNS else None

    rough = bool(record.get("chapter_turns_approximate"))
    marked = [
        chapter["turn"]
        for chapter in record.get("chapters") or ()
        # The Changelog's transcripts leave its ad reads out.
        if chapter["turn"] is not None and not (rough and chapter["title"].startswith("Sponsor"))
    ]
    rows = {*np.searchsorted([index for index, _, _ in said], marked).tolist()} - {0, len(texts)}
    places = torch.tensor([0, *(len(text.split()) for text in texts)]).cumsum(0)[:-1]
    distances = (places - places[sorted(rows), None]).abs()
    if rough:
        return Talk(texts, roles, -distances / _ROUGH_WORDS, _ROUGH_WEIGHT)
    return Talk(texts, roles, -distances / _EXACT_WORDS, _CHAPTER_WEIGHT)


def _roles(turns: Sequence[Sequence[str]]) -> Iterator[tuple[bool, ...]]:
    """Whether a sentence asks, starts asking, starts a turn, ends an answer, is in a long turn.

    To ask is to end on a question that gets a long answer.
    """
    lengths = [sum(len(text.split()) for text in turn) for turn in turns]
    for turn, length, answer in zip(turns, lengths, [*lengths[1:], 0], strict=True):
        asks = "?" in " ".join(turn)[-250:] and 8 <= length < 250 and answer >= _ANSWER_WORDS
        for index in range(len(turn)):
            first, ends = index == 0, index == len(turn) - 1 and length >= _ANSWER_WORDS
            yield asks, asks and first, first and length > 20, ends, length >= _LONG_TURN_WORDS


def _balanced(records: Iterable[Record]) -> Iterator[Record]:
    shows = defaultdict(list)
    for record in records:
        if record["show"] != _BULLETIN:
            shows[record["show"], bool(record.get("chapters"))].append(record)
    for (_, chaptered), episodes in shows.items():
        most = _CHAPTERED_EPISODES_A_SHOW if chaptered else _EPISODES_A_SHOW
        yield from Random(0).sample(episodes, min(len(episodes), most))
