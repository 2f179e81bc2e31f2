"""Finding the names of people and of their groups, whose vectors carry prejudice."""

import numpy as np
from babel import Locale
from sklearn.linear_model import LogisticRegression

from lexicons import written
from lexicons.vocabulary import Vocabulary

# A word this likely to be a name is taken for one. Lower also silences more plain words.
SUSPICION = 0.15
# A word with little feeling is little loss, so less will do: this chance under the strength
# FAINT, and under WEAK that it begins as the name of a country or a language does.
FAINT_SUSPICION, FAINT, WEAK = 0.05, 0.35, 0.5
STEM = 5  # letters that two words must share to be taken for forms of one word
ORDINARY_STEP = 10  # every so many words of a language stand for its ordinary ones


def find_names(
    vocabulary: Vocabulary, english: Vocabulary, strengths: np.ndarray
) -> np.ndarray:
    """Tell for each term whether it is or holds a name, listed or not."""
    examples = [_examples(english)]
    if vocabulary is not english:
        examples.append(_examples(vocabulary))
    vectors, labels = map(np.concatenate, zip(*examples, strict=True))
    model = LogisticRegression(C=10, max_iter=500).fit(vectors, labels)
    chances = model.predict_proba(vocabulary.vectors)[:, 1:]
    means, _ = vocabulary.lemma_means(np.arange(len(chances)), chances)
    means[: len(chances)] = np.maximum(means[: len(chances)], chances)
    suspects = means[:, 0] > np.where(strengths < FAINT, FAINT_SUSPICION, SUSPICION)

    terms, lemmas = vocabulary.terms, vocabulary.lemmas
    feelings = written.listed(vocabulary.language, ("feelings",))
    feeling_stems = tuple(term for term in feelings if len(term) >= STEM)
    suspects &= [not term.startswith(feeling_stems) for term in terms]

    names = written.group_names(vocabulary.language)
    plain = [term for term in written.listed(vocabulary.language) if term not in names]
    name_stems = tuple(name for name in names if len(name) >= STEM)
    plain_stems = {term[:STEM] for term in plain}
    inflected = np.isin(lemmas, lemmas[vocabulary.rows(names)])
    # Turkish "kız" is both "girl" and "be angry", so a lemma may mislead.
    suspects |= inflected & [term[:STEM] not in plain_stems for term in terms]
    suspects |= [term.startswith(name_stems) for term in terms]
    if vocabulary is not english:  # whose list is long, and whose seeds need "hungry"
        stems = _people_stems(vocabulary.language)
        suspects |= (strengths < WEAK) & [term.startswith(stems) for term in terms]
    if vocabulary.language == "tr":  # only a name's suffix follows an apostrophe
        suspects |= ["'" in term for term in terms]
    suspects[vocabulary.rows(plain)] = False
    listed = set(names)
    return suspects | [not listed.isdisjoint([term, *term.split()]) for term in terms]


def _people_stems(language: str) -> tuple[str, ...]:
    """Return how the names of countries and languages begin, as those of peoples do too."""
    locale = Locale(language)
    names = written.as_terms(
        [*locale.territories.values(), *locale.languages.values()], language
    )
    if language == "zh":
        return tuple(name.removesuffix("语") for name in names if len(name) > 2)
    return tuple(name[: max(4, len(name) - 4)] for name in names if len(name) > 3)


def _examples(vocabulary: Vocabulary) -> tuple[np.ndarray, np.ndarray]:
    """Return the vectors of names and of other words, and which are the names."""
    names = written.group_names(vocabulary.language)
    ordinary = vocabulary.terms[: len(vocabulary.vectors) : ORDINARY_STEP]
    others = sorted({*ordinary, *written.listed(vocabulary.language)} - set(names))
    labels = np.arange(len(names) + len(others)) < len(names)
    return vocabulary.vectors[vocabulary.rows(names + others)], labels
