"""Zip archives, which workbooks and ``.npz`` files both are."""

from collections.abc import Iterator
from contextlib import contextmanager
from zipfile import ZipFile

# Real workbooks unpack to under 30 times their size. Small ones are let through at any.
_MOST_EXPANSION, _ALWAYS_READ = 100, 50_000_000


class TooLargeError(ValueError):
    """A small file that would fill the memory."""


def check_expansion(archive: ZipFile) -> None:
    """Refuse an archive that unpacks to far more than it seems to hold."""
    packed = sum(member.compress_size for member in archive.infolist())
    unpacked = sum(member.file_size for member in archive.infolist())
    if unpacked > max(_ALWAYS_READ, _MOST_EXPANSION * packed):
        raise TooLargeError(
            f"it unpacks to {unpacked / 1e6:,.0f} MB. Past {_ALWAYS_READ // 10**6} MB, the "
            f"limit is {_MOST_EXPANSION} times the size of the file."
        )


@contextmanager
def parsing(kind: str) -> Iterator[None]:
    """Turn whatever a library's parsers raise on a damaged file into a ValueError."""
    try:
        yield
    except (TooLargeError, ImportError):
        raise
    except Exception as error:
        cause = str(error) or type(error).__name__
        raise ValueError(f"it is damaged, or is not {kind} ({cause:.200}).") from error
