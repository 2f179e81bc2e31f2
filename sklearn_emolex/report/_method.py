"""The statement of method, for a paper."""

from sklearn_emolex._version import __version__
from sklearn_emolex.analysis._inputs import Labels
from sklearn_emolex.estimators._unwrapping import named_lexicon
from sklearn_emolex.report._page import Html, tag, text
from sklearn_emolex.report._study import Study

_REFERENCES = {
    "Angelopoulos": "Angelopoulos, A. N., Bates, S., Fannjiang, C., Jordan, M. I. and "
    "Zrnic, T. (2023). Prediction-powered inference. Science, 382, 669–674.",
    "Gallagher": "Gallagher, R. J., Frank, M. R., Mitchell, L., Schwartz, A. J., Reagan, "
    "A. J., Danforth, C. M. and Dodds, P. S. (2021). Generalized word shift graphs. EPJ "
    "Data Science, 10, 4.",
    "Mee": "Mee, R. W. (1984). Confidence bounds for the difference between two "
    "probabilities. Biometrics, 40, 1175–1176.",
    "Wilson": "Wilson, E. B. (1927). Probable inference, the law of succession, and "
    "statistical inference. Journal of the American Statistical Association, 22, 209–212.",
}
_SCOPES = {
    "population": "the population that the texts are a sample of",
    "texts": "these texts themselves",
}


def method(study: Study, *, shifted: bool) -> list[Html]:
    """Return what was done, in sentences to quote, and the works that they cite."""
    lexicon = named_lexicon(study.fitted)[1]
    origin = "learned from the labelled texts" if study.learned else "made beforehand"
    sentences = [
        f"We scored {study.texts.filled.sum():,} texts with sklearn-emolex {__version__}, "
        f"using a lexicon {origin} ({len(lexicon):,} terms)."
    ]
    if study.labels is None:
        sentences.append(
            "Shares are those of the lexicon's predictions. They were not checked against "
            "labels, so they carry its errors and have no intervals."
        )
    else:
        sentences += [
            _use_of_labels(study, study.labels),
            "The 95% intervals are Wilson (1927) intervals at the effective sample size, "
            f"for the shares in {_SCOPES[study.scope]}.",
        ]
        if len(study.group_sizes()) > 1:
            sentences.append(
                "Differences have Mee's (1984) score intervals, with no adjustment for "
                "multiple comparisons."
            )
    if shifted:
        sentences.append(
            "Differences in mean score were split by term (Gallagher et al., 2021)."
        )
    statement = " ".join(sentences)
    cited = [tag("li", work) for author, work in _REFERENCES.items() if author in statement]
    parts = [tag("p", statement), tag("ul", *cited)]
    if lexicon.notes:
        parts.append(tag("p", "The lexicon's own notes: ", text(lexicon.notes)))
    return parts


def _use_of_labels(study: Study, labels: Labels) -> str:
    subject = f"The labels of {len(labels.rows):,} texts, taken to be a random sample,"
    if study.held_out.saw_labels(study.texts, labels):
        return f"{subject} gave the shares alone, since the lexicon had learned from them."
    n_folds = len(study.held_out.models)
    folds = f", cross-fitted in {n_folds} folds," if study.learned else ""
    return (
        f"{subject} corrected its predictions{folds} by prediction-powered inference "
        "(Angelopoulos et al., 2023), with a ridge regression of the labels on the "
        "predictions."
    )
