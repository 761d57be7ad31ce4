"""Steps of Whisper's decoder in ONNX Runtime, and the guesses that let one step do for several."""

from collections.abc import Sequence
from itertools import takewhile
from typing import Any

import numpy as np
from numpy.typing import NDArray

from coldopen_models.speech.checkpoint import HEAD_SIZE
from coldopen_models.speech.windows import Floats

MATCHED_TOKENS = 3

Tensors = list[NDArray[Any]]


class Batch:
    """The decoder's state for windows that advance together."""

    def __init__(self, session: Any, embeddings: NDArray[Any], memories: list[Tensors]) -> None:
        self._session, self._embeddings = session, embeddings
        self._names = [entry.name for entry in session.get_inputs()]
        self._memory = [np.concatenate(parts) for parts in zip(*memories, strict=True)]
        self._rows = list(memories)
        for row in range(len(memories)):
            self._lend(row)
        empty = np.zeros((*self._memory[0].shape[:2], 0, HEAD_SIZE), np.float32)
        self._past = [empty] * (len(session.get_outputs()) - 2)
        self.position = 0

    def _lend(self, row: int) -> None:
        """A window keeps its memory for another reading, as a view, so that it is held once."""
        self._rows[row][:] = [tensor[row : row + 1] for tensor in self._memory]

    def step(self, tokens: list[list[int]], asked: Sequence[int]) -> tuple[Floats, Floats]:
        """For each window, the probabilities after the `asked` tokens, and where it looks."""
        embedded = self._embeddings[np.array(tokens)].astype(np.float32)
        start, self.position = self.position, self.position + len(tokens[0])
        places = np.arange(start, self.position), np.array(asked)
        inputs = dict(
            zip(self._names, [embedded, *places, *self._memory, *self._past], strict=True)
        )
        probabilities, attention, *self._past = self._session.run(None, inputs)
        return probabilities, attention.copy()

    def take_back(self, tokens: int) -> None:
        self.position -= tokens
        self._past = [tensor[:, :, : self.position] for tensor in self._past]

    def drop(self, row: int) -> None:
        """It changes places with the last row, so that no other is copied."""
        last = len(self._rows) - 1
        for tensor in (*self._memory, *self._past):
            tensor[[row, last]] = tensor[[last, row]]
        self._rows[row], self._rows[last] = self._rows[last], self._rows[row]
        self._lend(row)
        self._lend(last)
        self._memory, self._past = ([t[:last] for t in own] for own in (self._memory, self._past))
        self._rows.pop()


def continuation(tokens: list[int], draft: Sequence[int]) -> Sequence[int]:
    """The rest of a draft, from where it is most like the end of the tokens."""

    def likeness(place: int) -> tuple[int, int]:
        reach = range(1, min(MATCHED_TOKENS, place, len(tokens)) + 1)
        matched = takewhile(lambda back: draft[place - back] == tokens[-back], reach)
        return len([*matched]), -abs(place - len(tokens))

    return draft[max(range(len(draft) + 1), key=likeness) :]
