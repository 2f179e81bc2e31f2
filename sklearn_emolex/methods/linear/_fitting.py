"""From documents to the discriminative lexicon: folds, the final fit, and the packing."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from sklearn_emolex._types import Array
from sklearn_emolex._work import in_threads, progress
from sklearn_emolex.lexicon._backoff import Backoff
from sklearn_emolex.lexicon._decision import Decision
from sklearn_emolex.lexicon._editing import take, with_weights
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._ranking import Cutoff
from sklearn_emolex.methods._folds import Split, can_learn, folds
from sklearn_emolex.methods._priors import Prior
from sklearn_emolex.methods._targets import INDICATORS, LABELS
from sklearn_emolex.methods.linear._calibration import best_thresholds, calibrated
from sklearn_emolex.methods.linear._choosing import choose_prior
from sklearn_emolex.methods.linear._features import Features
from sklearn_emolex.methods.linear._held_out import HeldOut
from sklearn_emolex.methods.linear._prior import (
    Vectors,
    joined_backoff,
    left_over,
    unseen_terms,
    with_terms,
)
from sklearn_emolex.methods.linear._problem import Problem
from sklearn_emolex.methods.linear._sample import Sample, relative_weights
from sklearn_emolex.methods.linear._selection import fit_selected
from sklearn_emolex.methods.linear._solver import Solution

# Further folds would take time and change little. Indicators have more to tune.
_ENOUGH_HELD_OUT, _ENOUGH_HELD_OUT_FOR_INDICATORS = 10_000, 20_000
_DECIMALS = 5  # beyond the solver's precision, digits only fill files


@dataclass(frozen=True, kw_only=True)
class Options:
    """The parameters of :class:`DiscriminativeLexiconLearner` that bear on the fit."""

    prior: Any
    C: float | str
    balanced: bool
    backoff: bool
    top_n: int | None
    cutoff: Cutoff
    cv: Any
    n_jobs: int | None
    verbose: int

    @property
    def selects(self) -> bool:
        """Whether only some weights are kept."""
        return self.top_n is not None or self.cutoff is not None


def fit_lexicon(sample: Sample, options: Options) -> Lexicon:
    """Fit the weights, and tune the decision rule on held-out documents."""
    counts, targets = sample.counts, sample.targets
    holders = sample.holders(sample.distinct)
    features = Features.of(counts, holders, backoff=options.backoff, dtype=sample.dtype)
    prior = choose_prior(options.prior, sample)
    vectors = Vectors.of(prior, counts, sample.dtype)

    splits = _tuning_splits(options.cv, sample)
    tuned = targets.with_weights(relative_weights(targets.weights, sample.distinct))
    held_out = HeldOut(sample, tuned, [test for _, test in splits])
    with progress(options.verbose, len(splits) + 1, "Fitting", "fits") as advance:

        def fit_fold(rows: Array) -> Solution:
            found, _ = _fit_rows(sample, features, vectors, rows, options, None)
            advance(1)
            return found

        def refit_alone(rows: Array, trial: Solution) -> Solution:
            start = trial._replace(matrix=trial.matrix[:0])
            return _fit_rows(sample, features, vectors.none(), rows, options, start)[0]

        trains = [train for train, _ in splits]
        trials = in_threads(fit_fold, zip(trains), options.n_jobs)
        if not options.selects and held_out.doubts(vectors, trials, holders):
            pairs = zip(trains, trials, strict=True)
            alone = in_threads(refit_alone, pairs, options.n_jobs)
            if held_out.loss(alone) < held_out.loss(trials):
                prior, vectors, trials = None, vectors.none(), alone
        rows, start = np.arange(len(targets)), _start_from(trials, options)
        found, negated_share = _fit_rows(sample, features, vectors, rows, options, start)
        advance(1)

    decision, thresholds = _tuned_decision(sample, held_out, trials, options)
    lexicon = Lexicon(
        weights=_rounded(found.weights),
        bias=_rounded(found.bias - thresholds),
        decision=decision,
        count_repeats=False,
        normalize=True,
        passage_length=sample.passage_length,
        length_in_terms=counts.settings is None,
        count_power=0.5,
        **counts.lexicon_fields(),
    )
    backoff = _backoff(features, found, negated_share)
    lexicon = _only_listed(lexicon, features, found, prior, options)
    if prior is None:
        return replace(lexicon, backoff=backoff)
    return _with_prior(lexicon, backoff, prior, found.matrix, counts.terms, options)


def _only_listed(
    lexicon: Lexicon,
    features: Features,
    found: Solution,
    prior: Prior | None,
    options: Options,
) -> Lexicon:
    """Drop the terms that were not selected, or that could be private."""
    if options.selects:
        return with_weights(lexicon, _rounded(found.parts[: len(lexicon)]))
    listed = features.listed
    if prior is not None and prior.is_public:
        listed = listed | (prior.table.rows(lexicon.terms) >= 0)
    return lexicon if listed.all() else take(lexicon, np.flatnonzero(listed))


def _with_prior(
    lexicon: Lexicon,
    backoff: Backoff | None,
    prior: Prior,
    matrix: Array,
    seen: list[str],
    options: Options,
) -> Lexicon:
    """Add the prior's other terms. In a selection, they get only the places left over."""
    terms, weights = unseen_terms(prior, matrix, seen, backoff)
    if options.selects:
        weights = left_over(lexicon, backoff, weights, options.top_n, options.cutoff)
        rows = np.flatnonzero(weights.any(axis=1))
        terms, weights = tuple(terms[row] for row in rows), weights[rows]
    elif options.backoff:
        backoff = joined_backoff(backoff, prior, matrix)
    return with_terms(lexicon, prior, terms, _rounded(weights), backoff)


def _tuning_splits(cv: Any, sample: Sample) -> list[Split]:
    targets = sample.targets
    enough = (
        _ENOUGH_HELD_OUT_FOR_INDICATORS if targets.kind == INDICATORS else _ENOUGH_HELD_OUT
    )
    splits, held_out = [], 0
    for train, test in folds(cv, targets, sample.copies):
        if held_out < enough and can_learn(targets[train]):
            splits.append((train, np.unique(test)))
            held_out += len(test)
    return splits


def _fit_rows(
    sample: Sample,
    features: Features,
    vectors: Vectors,
    rows: Array,
    options: Options,
    start: Solution | None,
) -> tuple[Solution, float]:
    """Return the weights for some rows, and what negation keeps of fragments."""
    problem = Problem(
        sample,
        features,
        vectors,
        rows,
        C=options.C,
        balanced=options.balanced,
        compact=bool(options.top_n),
    )
    found = problem.solve(start)
    if options.selects:
        emotions = sample.targets.emotions
        found = fit_selected(problem, found, emotions, options.top_n, options.cutoff)
    return found, problem.negated_share


def _start_from(trials: list[Solution], options: Options) -> Solution | None:
    """Return the folds' mean, from which the final fit takes half the steps."""
    if not trials or options.selects:
        return None
    return Solution(*(np.mean(arrays, axis=0) for arrays in zip(*trials, strict=True)))


def _tuned_decision(
    sample: Sample, held_out: HeldOut, trials: list[Solution], options: Options
) -> tuple[Decision, Array]:
    """Return the calibrated rule, and what to take off each emotion's bias."""
    scores, tested = held_out.scores(trials), held_out.targets
    # With no match, the bias decides.
    decision = replace(sample.targets.summary().decision(), fallback=None)
    thresholds = np.zeros(len(tested.emotions))
    if decision.multilabel or (options.balanced and tested.kind == LABELS):
        thresholds = best_thresholds(scores, tested)
    return calibrated(decision, scores - thresholds, tested), thresholds


def _backoff(features: Features, found: Solution, negated_share: float) -> Backoff | None:
    weights = _rounded(found.parts[len(features.listed) :])
    rows = np.flatnonzero(weights.any(axis=1))
    if not len(rows):
        return None
    names = tuple(map(features.fragment_names.__getitem__, rows.tolist()))
    return Backoff(names, weights[rows], features.sizes, negated_share)


def _rounded(weights: Array) -> Array:
    return np.asarray(weights.round(_DECIMALS) + 0.0)  # adding 0 turns -0.0 into 0.0
