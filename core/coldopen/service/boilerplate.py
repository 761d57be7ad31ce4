"""Learns what a show says every time, from the episodes around the one in hand."""

from collections.abc import Iterable
from dataclasses import dataclass

from coldopen.analysis import Analysis
from coldopen.edit_list import EditList
from coldopen.selection.exclusions import RECURS_IN, Avoid, shared, wording_of
from coldopen.service.episode_files import EpisodeFiles
from coldopen.storage import Files

_NAME = "said.json"


@dataclass(frozen=True, slots=True)
class Said:
    """The little of an analysis that other episodes need: loading a dozen whole would be slow."""

    sentences: tuple[str, ...]
    chosen: tuple[int, ...]  # Those in the trailer.


class Neighbours:
    def __init__(self, store: Files, episode_ids: Iterable[str]) -> None:
        found = {id: EpisodeFiles.of(store, id).root.load(_NAME, Said) for id in episode_ids}
        self._said = {id: said for id, said in found.items() if said}
        # An episode that was aired twice says nothing about the show.
        self._wordings = {wording_of(said.sentences) for said in self._said.values()}
        self.wording = shared(self._wordings)

    def join(self, files: EpisodeFiles, analysis: Analysis, edit: EditList) -> list[str]:
        """Adds an episode, and returns the neighbours whose trailers hold what now recurs.

        A back-fill's first episodes had none to be compared with, and they are its newest.
        """
        chosen = tuple(row for clip in edit.clips for row in range(*clip.sentences))
        said = Said(tuple(sentence.text for sentence in analysis.sentences), chosen)
        files.root.save(_NAME, said)
        # Each neighbour has its own wording, so that counts once more.
        wording = shared(self._wordings | {wording_of(said.sentences)}, RECURS_IN + 1)
        avoid = Avoid(wording=wording)
        flags = {id: avoid.recurring(other.sentences) for id, other in self._said.items()}
        return [id for id, other in self._said.items() if any(flags[id][n] for n in other.chosen)]
