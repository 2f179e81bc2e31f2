"""Giving a lexicon that was learned from a matrix the terms of its vectorizer."""

from dataclasses import replace
from typing import Any

from sklearn.utils.validation import check_is_fitted

from sklearn_emolex.lexicon._editing import AnyLexicon, name_rows
from sklearn_emolex.text._vectorizer import foreign_settings


def name_columns(lexicon: AnyLexicon, vectorizer: Any, *, exact: bool = True) -> AnyLexicon:
    """Name the rows by a fitted vectorizer's columns, and take its text settings.

    Without ``exact``, the result serves to show the terms, and may score otherwise.
    """
    if lexicon.settings is not None:
        raise ValueError("This lexicon has its terms and text settings already.")
    check_is_fitted(vectorizer)
    names = vectorizer.get_feature_names_out().tolist()
    if len(names) != len(lexicon):
        raise ValueError(
            f"The vectorizer has {len(names)} terms, but the lexicon has {len(lexicon)}."
        )
    if hasattr(vectorizer, "settings_"):
        settings, spellings = vectorizer.settings_, dict(vectorizer.spellings_)
        return replace(lexicon, terms=tuple(names), settings=settings, spellings=spellings)
    if exact:
        _check_followable(vectorizer, counts_matter=lexicon.passage_length is not None)
    if getattr(vectorizer, "binary", False):
        lexicon = replace(lexicon, count_repeats=False)
    return name_rows(lexicon, names, foreign_settings(vectorizer))


def _check_followable(vectorizer: Any, *, counts_matter: bool) -> None:
    """Refuse the options of scikit-learn's vectorizers that a lexicon cannot follow."""
    plain = {
        "use_idf": False,
        "norm": None,
        "sublinear_tf": False,
        "analyzer": "word",
        "lowercase": True,
        "preprocessor": None,
        "strip_accents": None,
        "tokenizer": None,
        "token_pattern": r"(?u)\b\w\w+\b",
    }
    if counts_matter:
        plain["binary"] = False
    options = [k for k, value in plain.items() if getattr(vectorizer, k, value) != value]
    if options:
        raise ValueError(
            f"A lexicon counts words, so it cannot score as this vectorizer does with its "
            f"{', '.join(options)}. Learn from a TermVectorizer or a plain "
            "CountVectorizer, or read lexicon.weights beside the vectorizer's names."
        )
