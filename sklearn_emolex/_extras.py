"""Imports of optional packages."""

import importlib
from typing import Any


def require(module: str, extra: str) -> Any:
    """Import ``module``, or say which extra brings it."""
    try:
        return importlib.import_module(module)
    except ImportError as error:
        raise ImportError(
            f"This feature needs {module}, which failed to import ({error}). Install "
            f'sklearn-emolex[{extra}]; in a clone, run: pip install ".[{extra}]"'
        ) from error
