import json
from dataclasses import dataclass
from typing import ClassVar

import pytest

from coldopen import serialization
from coldopen.errors import ColdopenError


@dataclass(frozen=True)
class Cut:
    seconds: float

    UPGRADES: ClassVar[serialization.Upgrades] = (
        lambda value: {"milliseconds": value["length"]},
        lambda value: {"seconds": value["milliseconds"] / 1000},
    )


def document(version, value):
    return json.dumps({"version": version, "value": value}).encode()


@pytest.mark.parametrize(
    ("version", "value"),
    [(1, {"length": 1500}), (2, {"milliseconds": 1500}), (3, {"seconds": 1.5})],
)
def test_each_older_version_takes_the_steps_that_came_after_it(version, value):
    assert serialization.load(Cut, document(version, value)) == Cut(1.5)


def test_each_kind_is_saved_under_its_own_version():
    assert json.loads(serialization.dump(Cut(1.5))) == {"version": 3, "value": {"seconds": 1.5}}
    assert json.loads(serialization.dump(True)) == {"version": 1, "value": True}


def test_a_newer_version_is_refused():
    with pytest.raises(ColdopenError, match="newer Coldopen"):
        serialization.load(Cut, document(4, {"seconds": 1.5}))
