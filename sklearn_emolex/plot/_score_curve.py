"""The score against a parameter."""

from collections.abc import Mapping, Sequence
from numbers import Real
from textwrap import fill
from typing import Any, Self

import numpy as np
from sklearn.model_selection import ValidationCurveDisplay

from sklearn_emolex.estimators._counting import CountingLearner
from sklearn_emolex.model_selection._sweep import sweep
from sklearn_emolex.plot._canvas import new_axes

_NAMES = {"mixture_weight": "mixture weight λ", "top_n": "terms per emotion"}


class ScoreCurveDisplay(ValidationCurveDisplay):
    """The cross-validated score against λ, the cutoff or the number of terms.

    This is scikit-learn's ``ValidationCurveDisplay``, fed by :func:`~sklearn_emolex.sweep`
    or by any search's results. The band is one standard deviation over the folds.

    Examples
    --------
    >>> from sklearn_emolex import UMMLexiconLearner
    >>> from sklearn_emolex.datasets import load_sample
    >>> display = ScoreCurveDisplay.from_estimator(
    ...     UMMLexiconLearner(), *load_sample(return_X_y=True),
    ...     param_name="top_n", param_range=[5, 20, 80],
    ... )
    >>> display.test_scores.shape
    (3, 5)
    """

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        param_name: str,
        param_range: Sequence[float],
        cv: Any = 5,
        scoring: Any = None,
        ax: Any = None,
    ) -> Self:
        """Sweep one parameter of a count-based learner, and plot the scores."""
        if not isinstance(estimator, CountingLearner):
            raise TypeError(
                "from_estimator takes a UMM, MI, PMI or WED learner. For any other, pass a "
                "search's cv_results_ to from_results."
            )
        results = sweep(estimator, {param_name: param_range}, X, y, cv=cv, scoring=scoring)
        name = scoring.replace("_", " ") if isinstance(scoring, str) else "score"
        return cls.from_results(results, param_name=param_name, score_name=name, ax=ax)

    @classmethod
    def from_results(
        cls,
        results: Mapping[str, Any],
        *,
        param_name: str,
        score_name: str = "score",
        ax: Any = None,
    ) -> Self:
        """Plot ``cv_results_``; for each value, the best candidate that has it.

        If the search varied other parameters too, the axis label names them.
        """
        if "rank_test_score" not in results:
            raise ValueError("The results must be those of a search with one scorer.")
        best: dict[Any, int] = {}
        for i in np.argsort(results["rank_test_score"], kind="stable"):
            best.setdefault(results["params"][i].get(param_name), i)
        values = [value for value in best if value is not None]
        if len(values) < 2 or not all(isinstance(value, Real) for value in values):
            raise ValueError(
                f"A curve needs two or more numbers for {param_name!r}; got {values}."
            )
        values.sort()
        keys = [
            key for key in results if key.startswith("split") and key.endswith("test_score")
        ]
        scores = np.column_stack([results[key] for key in keys])
        label = _NAMES.get(param_name, param_name)
        if others := _varied(results["params"], param_name):
            label += "\n" + fill(f"(each point at its best {', '.join(others)})", 70)
        display = cls(
            param_name=label,
            param_range=np.array(values),
            train_scores=None,
            test_scores=scores[[best[value] for value in values]],
            score_name=score_name,
        ).plot(ax=ax)
        # No selection has no place on the axis.
        if None in best and param_name.endswith(("top_n", "cutoff")):
            level = scores[best[None]].mean()
            display.ax_.axhline(level, color="grey", linestyle="--", label="all terms")
            display.ax_.legend()
        return display

    def plot(self, ax: Any = None, **options: Any) -> Self:
        """Draw the curve, with the options of ``ValidationCurveDisplay.plot``."""
        ax = new_axes(6.4, 4.4) if ax is None else ax
        super().plot(ax, **{"score_type": "test", "line_kw": {"marker": "o"}} | options)
        return self


def _varied(candidates: Sequence[Mapping[str, Any]], besides: str) -> list[str]:
    """Return the other parameters that differ between the candidates."""
    names = sorted({name for candidate in candidates for name in candidate} - {besides})
    return [name for name in names if len({repr(c.get(name)) for c in candidates}) > 1]
