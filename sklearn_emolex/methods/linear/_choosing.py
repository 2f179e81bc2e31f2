"""Choosing the prior of a fit, so that it has not already seen the training texts."""

import warnings
from typing import Any

import numpy as np

from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.methods._counts import TermCounts
from sklearn_emolex.methods._priors import (
    Prior,
    lexicon_prior,
    shipped_prior,
    vectors_prior,
)
from sklearn_emolex.methods.linear import _documents
from sklearn_emolex.methods.linear._problem import Sample
from sklearn_emolex.prior._overlap import can_recognise, corpora_named, shared_corpus
from sklearn_emolex.prior._vectors import TermVectors
from sklearn_emolex.text._public_words import public_words
from sklearn_emolex.text._terms import NEGATION_PREFIX

# So many documents, and such a share of all, must look familiar before we give up a prior.
_FEWEST_FAMILIAR, _LEAST_FAMILIAR_SHARE = 10, 0.02


def choose_prior(parameter: Any, counts: TermCounts, sample: Sample) -> Prior | None:
    """Return the prior that the learner's parameter stands for."""
    settings = counts.settings
    if parameter is None or (settings is None and isinstance(parameter, str)):
        return None
    if settings is None:
        raise ValueError("A prior needs texts: the columns of a matrix name no words.")
    if isinstance(parameter, str):
        return shipped_prior(settings, sample.copies)
    if not isinstance(parameter, Lexicon):
        return vectors_prior(parameter, settings, counts)

    corpora = corpora_named(parameter.notes)
    if corpora and not can_recognise(settings):
        reason = (
            f"was learned from {' and '.join(corpora)}, whose texts we can recognise only "
            "under the default text settings"
        )
    elif corpus := shared_corpus(corpora, sample.copies):
        reason = f"was learned from {corpus}, which holds some of these texts"
    elif _looks_familiar(parameter, counts, sample):
        reason = "seems to have been learned from many of these texts"
    else:
        return lexicon_prior(parameter, settings, sample.targets.emotions)
    warnings.warn(
        f'The prior {reason}. It could inflate held-out scores, so prior="auto" is used.',
        stacklevel=2,
    )
    return shipped_prior(settings, sample.copies)


def _looks_familiar(lexicon: Lexicon, counts: TermCounts, sample: Sample) -> bool:
    """Tell whether a lexicon's document counts betray that it saw many of the documents.

    A new text holds more words that the lexicon never saw than words that it saw once. A
    text that it saw holds none of the first kind.
    """
    if lexicon.document_counts is None or counts.settings is None:
        return False
    known = TermVectors(lexicon.terms, lexicon.document_counts[:, None]).of(counts.terms)
    # Any other word that only one document held may have been left out as private.
    public = public_words(counts.settings.language)
    bare = (term.removeprefix(NEGATION_PREFIX) for term in counts.terms)
    counted = [
        counts.spellings.get(t, t) in public if public else " " not in t for t in bare
    ]
    kinds = (known == [1, 0]) * np.array(counted, float)[:, None]
    everything = np.ones(len(sample.targets), bool)
    sums = sample.parts.collect(_documents.scores, kinds, np.zeros(2), each=[everything])
    once, never = np.vstack(sums).T  # over 1 takes two words or more
    familiar, strange = np.sum((once > 1) & (never == 0)), np.sum((never > 1) & (once == 0))
    needed = max(_FEWEST_FAMILIAR, _LEAST_FAMILIAR_SHARE * len(once))
    return bool(familiar > 2 * strange + needed)
