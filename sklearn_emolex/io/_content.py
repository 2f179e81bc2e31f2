"""A saved lexicon's content, and the two formats that are no tables: JSON and npz.

Content is a dict of plain values and NumPy arrays. The manual describes each key.
"""

import io
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.io._archives import check_expansion, parsing
from sklearn_emolex.io._drafts import replacing

Content = dict[str, Any]
FORMAT = "sklearn-emolex"
TERM_CHECKSUMS = "term_checksums"  # a key that only JSON has
_SECTIONS = ("decision", "settings", "backoff")  # each is a dict with keys of ours
_WORD_LISTS = ("terms", "backoff.fragments")
_MOST_DECIMALS = 6  # that are tried; more seldom fit a smaller type
_MOST_COMPRESSED = 8_000_000  # bytes; larger arrays would take too long to unpack
_COMPRESSION_LEVEL = 1  # 6 takes five times as long, and saves 4% of a large file


def flatten(content: Content) -> Content:
    """Give each value of a section a key of its own, such as "decision.emotions"."""
    flat: Content = {}
    for key, value in content.items():
        if key in _SECTIONS and value is not None:
            flat |= {f"{key}.{name}": item for name, item in value.items()}
        else:
            flat[key] = value
    return flat


def unflatten(flat: Content) -> Content:
    """Undo :func:`flatten`."""
    content: Content = {}
    for key, value in flat.items():
        section, dot, name = key.partition(".")
        if not dot:
            content[key] = value
        elif isinstance(content.setdefault(section, {}), dict):
            content[section][name] = value
    return content


def without_points(array: Array) -> Array:
    """Return whole numbers as integers, which are shorter and quicker to write."""
    with np.errstate(invalid="ignore"):
        whole = array.astype(np.int64)
    return whole if np.array_equal(whole, array) else array


def _listed(value: Any) -> Any:
    if isinstance(value, np.generic):
        return value.item()
    if not isinstance(value, np.ndarray):
        raise TypeError(f"Labels must be strings or numbers to be saved; got {value!r}.")
    return without_points(value.T).tolist()  # a few long lists are far quicker than many


to_json = json.JSONEncoder(
    ensure_ascii=False, separators=(",", ":"), default=_listed
).encode


def checksum(term: str) -> int:
    """Return the number by which a file tells a saved term from a typed one."""
    return zlib.crc32(term.encode("utf-8", "surrogatepass"))


def _checksums(terms: Sequence[str]) -> Array:
    return np.fromiter(map(checksum, terms), ">u4", len(terms))


def read_checksums(digits: Any) -> Array:
    """Return the checksum of each term that a JSON file was saved with."""
    try:
        return np.frombuffer(bytes.fromhex(digits), ">u4")
    except (TypeError, ValueError):
        raise ValueError(
            f"it is damaged: {TERM_CHECKSUMS} must be eight hexadecimal digits per term."
        ) from None


def are_typed(terms: Sequence[str], saved: Array) -> Array:
    """Tell for each term of a JSON file whether its checksum is none of the saved."""
    found = _checksums(terms)
    if np.array_equal(found, saved):  # as is usual, and far quicker than a search
        return np.zeros(len(terms), bool)
    return ~np.isin(found, saved)


def write_json(path: Path, content: Content) -> None:
    """Write content with one key on each line, and a matrix as a list of its columns."""
    content = content | {TERM_CHECKSUMS: _checksums(content["terms"]).tobytes().hex()}
    lines = ",\n".join(f'"{key}": {to_json(value)}' for key, value in content.items())
    with replacing(path) as draft:
        # A lone surrogate has no UTF-8, but its escape is valid JSON.
        draft.write_text(f"{{\n{lines}\n}}\n", "utf-8", "backslashreplace")


def read_json(path: Path) -> Any:
    """Return what a JSON file holds. Arrays are still lists."""
    data = path.read_bytes()
    with parsing("JSON"):
        return json.loads(data)


def write_npz(path: Path, content: Content) -> None:
    """Write a NumPy archive. The same content always gives the same bytes."""
    rest, arrays, decimals = {}, {}, {}
    for key, value in flatten(content).items():
        if key in _WORD_LISTS:
            arrays[key] = _pack(value)
        elif isinstance(value, np.ndarray):
            arrays[key], decimals[key] = _narrowed(value)
        else:
            rest[key] = value
    arrays["content"] = _pack([to_json(rest | {"decimals": decimals})])
    with replacing(path) as draft, ZipFile(draft, "w") as archive:
        for key, array in arrays.items():
            _write_array(archive, key, array)


def _write_array(archive: ZipFile, key: str, array: Array) -> None:
    member = ZipInfo(f"{key}.npy")  # with a fixed date, and no compression
    if array.nbytes > _MOST_COMPRESSED:
        with archive.open(member, "w", force_zip64=True) as file:
            np.save(file, array, allow_pickle=False)
    else:
        buffer = io.BytesIO()
        np.save(buffer, array, allow_pickle=False)
        archive.writestr(member, buffer.getvalue(), ZIP_DEFLATED, _COMPRESSION_LEVEL)


def read_npz(path: Path) -> Content:
    """Return the content of an archive from :func:`write_npz`."""
    with path.open("rb") as file, parsing("a saved lexicon"), ZipFile(file) as archive:
        check_expansion(archive)

        def read(key: str) -> Array:
            with archive.open(f"{key}.npy") as member:
                return np.asarray(np.load(member, allow_pickle=False))

        flat = json.loads(_unpack(read("content"))[0])
        for key, decimals in flat.pop("decimals").items():
            flat[key] = read(key) / 10.0 ** int(decimals) if decimals else read(key)
        for key in _WORD_LISTS:
            if f"{key}.npy" in archive.namelist():
                flat[key] = _unpack(read(key))
    return unflatten(flat)


def _pack(words: Sequence[str]) -> Array:
    text = "\0".join([*words, ""])
    return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)


def _unpack(data: Array) -> list[str]:
    return data.tobytes().decode("utf-8", "surrogatepass").split("\0")[:-1]


def _narrowed(array: Array) -> tuple[Array, int]:
    """Return the smallest array that gives this one back over a power of 10, and which."""
    if array.dtype.kind not in "iuf" or not array.size:
        return array, 0
    sample = array.ravel()[:: max(1, array.size // 1000)]  # rules most tries out quickly
    with np.errstate(over="ignore"):
        for decimals in range(_MOST_DECIMALS + 1):
            scale = 10.0**decimals
            if not np.array_equal(np.rint(sample * scale) / scale, sample):
                continue
            whole = np.rint(array * scale)
            low, high = whole.min(), whole.max()
            if max(-low, high) < 2**31 and np.array_equal(whole / scale, array):
                bound = int(high) if low >= 0 else -int(max(-low, high + 1))
                return whole.astype(np.min_scalar_type(bound)), decimals
        single = array.astype(np.float32)
    return (single if np.array_equal(single, array) else array), 0
