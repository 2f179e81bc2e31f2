"""Lists of the words that anyone may know."""

import lzma
from functools import cache
from importlib.resources import files


@cache
def public_words(language: str | None) -> dict[str, int]:
    """Return the rank of each common word. It is empty for a language without a list."""
    path = files(__package__) / f"data/words/{language}.txt.xz"
    if not path.is_file():
        return {}
    words = lzma.decompress(path.read_bytes()).decode().split()
    return dict(zip(words, range(len(words)), strict=True))
