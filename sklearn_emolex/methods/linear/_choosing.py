"""Choosing the prior of a fit, so that it has not already seen the training texts."""

import warnings
from typing import Any

import numpy as np

from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._familiarity import are_familiar, rare_words
from sklearn_emolex.methods._priors import (
    Prior,
    lexicon_prior,
    shipped_prior,
    vectors_prior,
)
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._sample import Sample
from sklearn_emolex.prior._overlap import can_recognise, corpora_named, shared_corpus


def choose_prior(parameter: Any, sample: Sample) -> Prior | None:
    """Return the prior that the learner's parameter stands for."""
    settings = sample.counts.settings
    if parameter is None or (settings is None and isinstance(parameter, str)):
        return None
    if settings is None:
        raise ValueError("A prior needs texts: the columns of a matrix name no words.")
    if isinstance(parameter, str):
        return shipped_prior(settings, sample.copies)
    if not isinstance(parameter, Lexicon):
        return vectors_prior(parameter, settings, sample.counts)

    corpora = corpora_named(parameter.notes)
    if corpora and not can_recognise(settings):
        reason = (
            f"was learned from {' and '.join(corpora)}, whose texts we can recognise only "
            "under the default text settings"
        )
    elif corpus := shared_corpus(corpora, sample.copies):
        reason = f"was learned from {corpus}, which holds some of these texts"
    elif _looks_familiar(parameter, sample):
        reason = "seems to have been learned from many of these texts"
    else:
        return lexicon_prior(parameter, settings, sample.targets.emotions)
    warnings.warn(
        f'The prior {reason}. It could inflate held-out scores, so prior="auto" is used.',
        stacklevel=2,
    )
    return shipped_prior(settings, sample.copies)


def _looks_familiar(lexicon: Lexicon, sample: Sample) -> bool:
    """Tell whether a lexicon's document counts betray that it saw many of the documents."""
    counts = sample.counts
    if lexicon.document_counts is None or counts.settings is None:
        return False
    kinds = rare_words(lexicon, counts.terms, counts.spellings, counts.settings.language)
    everything = np.ones(len(sample.targets), bool)
    sums = sample.parts.collect(_documents.scores, kinds, np.zeros(2), each=[everything])
    return are_familiar(np.vstack(sums))
