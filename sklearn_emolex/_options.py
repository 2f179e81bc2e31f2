"""Checks of parameters that scikit-learn's ``check_scalar`` does not cover."""

from typing import Any


def check_option(value: Any, name: str, options: tuple[str, ...]) -> None:
    """Raise an error unless ``value`` is one of ``options``."""
    if not isinstance(value, str) or value not in options:
        raise ValueError(
            f"{name} must be {' or '.join(map(repr, options))}; got {value!r}."
        )
