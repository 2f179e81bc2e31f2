"""A language's terms, with their vectors and lemmas."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.preprocessing import normalize

from lexicons import written
from lexicons.dictionary import lemma
from lexicons.encoder import Encoder

# The encoder reads a language's most frequent words. Rarer ones, which it knows less well
# and which would take most of the time, follow the other forms of their lemma.
ENCODED = 60_000
CENTRE_WORDS = 30_000  # whose mean vector stands for the language itself


@dataclass
class Vocabulary:
    """Terms, of which the first ``len(vectors)`` were encoded."""

    language: str
    terms: list[str]
    vectors: np.ndarray

    @classmethod
    def of(cls, language: str, words: list[str], encoder: Encoder) -> "Vocabulary":
        """Join a language's words, most frequent first, and its listed terms."""
        listed = written.listed(language) + written.group_names(language)
        frequent = written.as_terms(words[:ENCODED], language)
        encoded = list(dict.fromkeys(frequent + listed))
        terms = list(dict.fromkeys(encoded + written.as_terms(words[ENCODED:], language)))
        vectors = encoder(encoded)
        # Without its mean, a word lies near its translations and not its neighbours.
        return cls(
            language, terms, normalize(vectors - vectors[:CENTRE_WORDS].mean(axis=0))
        )

    def rows(self, terms: list[str]) -> np.ndarray:
        """Return the row of each term."""
        return np.array([self.places[term] for term in terms], int)

    @cached_property
    def places(self) -> dict[str, int]:
        """Each term's row."""
        return {term: row for row, term in enumerate(self.terms)}

    @cached_property
    def lemmas(self) -> np.ndarray:
        """A number per term, which the forms of one word share."""
        lemmas = [lemma(term, self.language).lower() for term in self.terms]
        return np.unique(lemmas, return_inverse=True)[1]

    def lemma_means(self, rows: np.ndarray, values: np.ndarray) -> tuple:
        """Average the ``values`` of some rows by lemma.

        Return each term's mean, and whether its lemma is among those rows.
        """
        cells = np.ones(len(rows), np.float32), (self.lemmas[rows], np.arange(len(rows)))
        members = sparse.csr_matrix(cells, shape=(len(self.terms), len(rows)))
        means = normalize(members, "l1") @ values
        return means[self.lemmas], members.getnnz(axis=1)[self.lemmas] > 0
