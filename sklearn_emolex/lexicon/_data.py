"""What a lexicon holds."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from types import MappingProxyType
from typing import Any, Self

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._decision import Decision, share_for
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._terms import spellings_in_use

# The arrays that have a row per term, and how two rows that become one are combined.
PER_TERM = {
    "weights": np.maximum,
    "neutral": np.minimum,
    "counts": np.add,
    "document_counts": np.maximum,
}


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class LexiconData:
    """The checked, read-only fields of a :class:`Lexicon`, which describes them."""

    terms: tuple[str, ...]
    weights: Array
    decision: Decision
    settings: TextSettings | None
    neutral: Array | None = None
    counts: Array | None = None
    document_counts: Array | None = None
    bias: Array | None = None
    backoff: Backoff | None = None
    count_repeats: bool = True
    normalize: bool = False
    passage_length: float | None = None
    length_in_terms: bool = False
    count_power: float = 0
    spellings: Mapping[str, str] = field(default_factory=dict)
    notes: str = ""

    def __post_init__(self) -> None:
        n, k = len(self.terms), len(self.emotions)
        self._freeze_array("weights", (n, k), float)
        self._freeze_array("counts", (n, k), float)
        self._freeze_array("neutral", (n,), float)
        self._freeze_array("document_counts", (n,), int)
        self._freeze_array("bias", (k,), float)
        if self.backoff and self.backoff.weights.shape[1] != k:
            raise ValueError(f"The back-off must have weights for {k} emotions.")
        if self.backoff and self.neutral is not None:
            raise ValueError("A lexicon with neutral weights cannot have a back-off.")
        if self.passage_length is not None and not 1 <= self.passage_length < np.inf:
            raise ValueError(
                f"passage_length must be 1 or more; got {self.passage_length}."
            )
        self._set("terms", tuple(self.terms))
        self._set(
            "spellings", MappingProxyType(spellings_in_use(self.spellings, self.terms))
        )
        # Settled here alone, so that no edit can leave the rule behind the weights.
        share = share_for(self.weights) if self.bias is None else 0.0
        self._set("decision", replace(self.decision, share=share))

    @property
    def emotions(self) -> tuple[Any, ...]:
        """The emotion of each column."""
        return self.decision.emotions

    @property
    def is_learned(self) -> bool:
        """Whether the weights come from training, and not from a word list.

        :meta private:
        """
        return self.counts is not None or self.bias is not None

    def per_term(self) -> dict[str, Array]:
        """Return the arrays that have a row per term, by name.

        :meta private:
        """
        arrays = {name: getattr(self, name) for name in PER_TERM}
        return {name: array for name, array in arrays.items() if array is not None}

    def from_prior(self, rows: Array) -> Array:
        """Tell for some terms whether a prior gave their weights, not texts or an edit.

        :meta private:
        """
        if self.document_counts is None:
            return np.zeros(len(rows), bool)
        found: Array = self.document_counts[rows] == 0
        unseen = rows[found]
        if len(unseen):
            weighted = self.weights[unseen].any(axis=1)
            if self.counts is not None:  # an edit gives a term counts, though no documents
                weighted &= ~self.counts[unseen].any(axis=1)
            found[found] = weighted
        return found

    def require_settings(self, action: str) -> TextSettings:
        """Return the text settings, which the lexicon needs for ``action``.

        :meta private:
        """
        if self.settings is None:
            raise ValueError(
                f"This lexicon was learned from a matrix, so it cannot {action}. Name its "
                "terms first: lexicon.with_vectorizer(fitted_vectorizer)."
            )
        return self.settings

    def _set(self, name: str, value: Any) -> None:
        object.__setattr__(self, name, value)  # how a frozen dataclass initialises itself

    def _freeze_array(self, name: str, shape: tuple[int, ...], dtype: type) -> None:
        # The compiled loops check no bounds, so nothing of another shape may reach them.
        if getattr(self, name) is None and name != "weights":
            return
        array: Array = np.ascontiguousarray(getattr(self, name), dtype)
        if not array.size and not shape[0]:
            array = array.reshape(shape)
        if array.shape != shape or not np.isfinite(array).all():
            raise ValueError(f"{name} must be finite numbers of shape {shape}.")
        array.flags.writeable = False
        self._set(name, array)

    def __len__(self) -> int:
        return len(self.terms)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LexiconData) and _same(self, other)

    def __hash__(self) -> int:
        return hash((len(self), self.emotions))

    def __deepcopy__(self, memo: Any) -> Self:
        return self

    def __getstate__(self) -> dict[str, Any]:
        state = {each.name: getattr(self, each.name) for each in fields(self)}
        return state | {"spellings": dict(self.spellings)}

    def __setstate__(self, state: dict[str, Any]) -> None:
        LexiconData.__init__(self, **state)


def _same(a: Any, b: Any) -> bool:
    if isinstance(a, LexiconData | Backoff) and type(a) is type(b):
        return all(_same(getattr(a, f.name), getattr(b, f.name)) for f in fields(a))
    if isinstance(a, np.ndarray) or isinstance(b, np.ndarray):
        return np.array_equal(a, b)
    return bool(a == b)
