"""Reading HTML entities, such as ``&lt;``, as their characters."""

import html.entities
import re
from functools import lru_cache
from typing import NamedTuple

# Text that was escaped twice has "&amp;lt;".
_ENTITY = re.compile(
    rb"&(?:amp;){0,3}([a-zA-Z][a-zA-Z0-9]{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});"
)


class Shifts(NamedTuple):
    """How far the text after each entity has moved."""

    places: list[int]  # the byte after the entity, once it is decoded
    lost: list[int]  # the characters that decoding it took away


NO_SHIFTS = Shifts([], [])


def decode_entities(text: bytes) -> tuple[bytes, Shifts]:
    """Return UTF-8 with its entities decoded."""
    if ord("&") not in text:
        return text, NO_SHIFTS
    shifts = Shifts([], [])
    pieces: list[bytes] = []
    start, done, size = -1, 0, 0
    while (start := text.find(b"&", start + 1)) >= 0:  # far quicker than a pattern's search
        entity = _ENTITY.match(text, start)
        if entity is None or (decoded := _decoded(entity[0], entity[1])) is None:
            continue
        characters, lost = decoded
        pieces += [text[done:start], characters]
        size += start - done + len(characters)
        done = entity.end()
        shifts.places.append(size)
        shifts.lost.append(lost)
    return b"".join([*pieces, text[done:]]), shifts


@lru_cache(maxsize=1024)
def _decoded(entity: bytes, name: bytes) -> tuple[bytes, int] | None:
    """Return an entity's characters, and how many fewer they are."""
    if name.startswith(b"#"):
        characters = html.unescape(f"&{name.decode()};")
    elif f"{name.decode()};" in html.entities.html5:
        characters = html.entities.html5[f"{name.decode()};"]
    elif entity.startswith(b"&amp;"):  # as in "R&amp;D;"
        characters = entity.decode().replace("amp;", "", 1)
    else:
        return None
    return characters.encode(), len(entity) - len(characters)
