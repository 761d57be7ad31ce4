"""Where a document from outside is parsed. The API has the big ones done in a child process."""

from collections.abc import Callable
from typing import Protocol, TypeVar

T = TypeVar("T")


class Parse(Protocol):
    def __call__(self, size: int, call: Callable[[], T]) -> T:
        """`call` reads about this many bytes. It must pickle, and so must what it returns."""


def parse_here(size: int, call: Callable[[], T]) -> T:
    return call()
