"""Numbering names, so that the rows of namesakes can be merged."""

from collections.abc import Hashable, Iterable
from typing import TypeVar

import numpy as np

from sklearn_emolex._types import Array

_Name = TypeVar("_Name", bound=Hashable)


def distinct_places(names: Iterable[_Name | None]) -> tuple[list[_Name], Array]:
    """Return the distinct names in order, and each name's place among them; -1 for None."""
    seen: dict[_Name, int] = {}
    places = [-1 if name is None else seen.setdefault(name, len(seen)) for name in names]
    return list(seen), np.array(places, np.intp)
