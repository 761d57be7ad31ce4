"""Segments as brat standoff, the format of the ScANT corpus: NAME.ann points into NAME.txt."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, groupby
from typing import cast, get_args

from coldopen.errors import BadInputError
from coldopen.structure.scenes.segments import Kind, Relation, Segment

Offsets = Sequence[tuple[int, int]]  # Where in the text each sentence starts and ends.

_TYPES: dict[Kind, str] = {"scene": "SDS", "transition": "ST", "non-scene": "NSS"}
_SAME = "Same-Scene-As"
# The paper and its slides spell the types in several ways.
_SPELLINGS: dict[Kind, str] = {
    "scene": r"sds|scene(description(segment)?)?",
    "transition": r"sts?|(scene)?transition(segment)?",
    "non-scene": r"nss|nonscene(segment)?",
}
_ENTITY = re.compile(r"(T\d+)\t(\S+) (\d+ \d+(?:;\d+ \d+)*)\t(.*)")
_LINK = re.compile(r"(?:R\d+|\*)\t(\S+)((?: (?:\w+:)?T\d+){2,})\s*")
CONFIGURATION = "\n".join(  # annotation.conf, without which brat flags every annotation.
    [
        *("[entities]", *_TYPES.values(), "Character", "Time", "Location", "[relations]"),
        *(f"{name.title()}\tArg1:SDS, Arg2:SDS" for name in (_SAME, *get_args(Relation))),
        "<OVERLAP>\tArg1:<ENTITY>, Arg2:<ENTITY>, <OVL-TYPE>:<ANY>",
        "[events]\n[attributes]\n",
    ]
)


def lines(sentences: Sequence[str]) -> tuple[str, Offsets]:
    """A text of a sentence a line, which is how brat shows it best."""
    starts = accumulate((len(sentence) + 1 for sentence in sentences), initial=0)
    offsets = [(start, start + len(own)) for own, start in zip(sentences, starts, strict=False)]
    return "".join(f"{sentence}\n" for sentence in sentences), offsets


def write(text: str, sentences: Offsets, segments: Sequence[Segment]) -> str:
    """A relation points from a segment to an earlier one."""
    entities: list[str] = []
    links: list[str] = []

    def mark(name: str, start: int, end: int) -> str:
        # An annotation is one line, so a span over several is given in pieces.
        pieces = list(re.compile(r"[^\r\n]+").finditer(text, start, end))
        spans = ";".join(f"{piece.start()} {piece.end()}" for piece in pieces)
        entities.append(f"{name} {spans}\t{' '.join(piece[0] for piece in pieces)}")
        return f"T{len(entities)}"

    latest: dict[int | None, str] = {}
    before = None
    for found in segments:
        start, end = sentences[found.first][0], sentences[found.stop - 1][1]
        own = mark(_TYPES[found.kind], start, end)
        if found.kind != "scene":
            continue
        if found.scene in latest:
            links.append(f"{_SAME} Arg1:{own} Arg2:{latest[found.scene]}")
        if found.relation and before:
            links.append(f"{found.relation.title()} Arg1:{own} Arg2:{before}")
        latest[found.scene] = before = own
        named = [("Character", name) for name in found.characters]
        for name, phrase in (*named, ("Time", found.time), ("Location", found.place)):
            pattern = re.escape(phrase or "").replace("'", "['’]")
            if phrase and (match := re.compile(rf"\b{pattern}(?!\w)").search(text, start, end)):
                mark(name, *match.span())
    return "".join(
        f"{letter}{number}\t{line}\n"
        for letter, own in (("T", entities), ("R", links))
        for number, line in enumerate(own, 1)
    )


@dataclass(frozen=True)
class _Entity:
    id: str
    type: str
    spans: Offsets
    words: str


def _plain(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


def _entities(text: str, records: Sequence[str]) -> Iterator[_Entity]:
    for number, line in enumerate(records, 1):
        if not line.startswith("T"):
            continue
        if not (match := _ENTITY.fullmatch(line)):
            raise BadInputError(f"line {number} is not a brat annotation.")
        offsets = [*map(int, re.split("[ ;]", match[3]))]
        spans = list(zip(offsets[::2], offsets[1::2], strict=True))
        if " ".join(text[start:end] for start, end in spans).split() != match[4].split():
            raise BadInputError(f"the offsets on line {number} do not fit the text.")
        yield _Entity(match[1], _plain(match[2]), spans, match[4])


def read(text: str, annotations: str, sentences: Offsets) -> list[Segment]:
    """A sentence belongs to the segment that holds its middle; an unmarked one is non-scene."""
    records = re.split(r"\r?\n", annotations)
    entities = sorted(_entities(text, records), key=lambda entity: entity.spans[0][0])
    middles = [(start + end) / 2 for start, end in sentences]
    owners: list[tuple[Kind, str]] = [("non-scene", "")] * len(sentences)
    same: dict[str, set[str]] = {}
    for entity in entities:  # One that is embedded in another starts later, and so prevails.
        for kind, spelling in _SPELLINGS.items():
            if re.fullmatch(spelling, entity.type):
                same[entity.id] = {entity.id}
                for start, end in entity.spans:
                    for row in range(bisect_left(middles, start), bisect_left(middles, end)):
                        owners[row] = (kind, entity.id * (kind != "non-scene"))
    if entities and not same:
        raise BadInputError(f"no type is SDS, ST or NSS; it has '{entities[0].type}'.")

    order = list(same)
    relations: dict[str, Relation] = {}
    for link in filter(None, map(_LINK.fullmatch, records)):
        name, ends = _plain(link[1]), [end for end in re.findall(r"T\d+", link[2]) if end in same]
        if name.startswith("samescene"):
            group = set().union(*(same[end] for end in ends))
            same |= dict.fromkeys(group, group)
        elif name in get_args(Relation) and ends:
            relations[max(ends, key=order.index)] = cast(Relation, name)

    def said(name: str, first: int, stop: int) -> list[str]:
        inside = range(sentences[first][0], sentences[stop - 1][1])
        return [e.words for e in entities if e.type == name and e.spans[0][0] in inside]

    segments: list[Segment] = []
    numbers: dict[str, int] = {}
    for (kind, owner), rows in groupby(owners):
        first = segments[-1].stop if segments else 0
        found = Segment(kind, first, stop := first + len(list(rows)))
        if kind == "scene":
            found = replace(
                found,
                scene=numbers.setdefault(min(same[owner]), len(numbers) + 1),
                relation=relations.pop(owner, None),
                characters=tuple(dict.fromkeys(said("character", first, stop))),
                time=next(iter(said("time", first, stop)), None),
                place=next(iter(said("location", first, stop)), None),
            )
        segments.append(found)
    return segments
