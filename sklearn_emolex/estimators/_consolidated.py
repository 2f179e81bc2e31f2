"""Merging the lexicons of several learners."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
from sklearn.base import clone

from sklearn_emolex._types import Array
from sklearn_emolex.estimators._counting import CountingLearner, IncrementalLearner
from sklearn_emolex.lexicon._decision import share_for
from sklearn_emolex.lexicon._editing import PER_TERM, take
from sklearn_emolex.lexicon._entries import merge_rows, normal_forms
from sklearn_emolex.lexicon._lexicon import Lexicon
from sklearn_emolex.lexicon._spotting import Spotter
from sklearn_emolex.methods._counts import Counts
from sklearn_emolex.methods._targets import Targets
from sklearn_emolex.text._corpus import Corpus
from sklearn_emolex.text._documents import Documents
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._vocabulary import contains


@dataclass(kw_only=True, repr=False, eq=False)
class ConsolidatedLexiconLearner(IncrementalLearner):
    """Merge the lexicons of several learners, keeping the larger weight of a shared term.

    This is the consolidated lexicon of Toçoğlu and Alpkoçak (2019). Text is read with
    the concepts of all the learners, so the terms that a concept replaces are dropped.
    Read more in the :doc:`user guide </guide/text>`.

    It also takes the parameters of :class:`LexiconLearner`. Its ``vectorizer`` serves
    the learners that have none.

    Parameters
    ----------
    learners : list of learners
        Count-based learners of one class. Their text settings may differ only in
        ``n_bigrams`` and ``concepts``.

    Examples
    --------
    >>> from sklearn_emolex import ConsolidatedLexiconLearner, TermVectorizer
    >>> from sklearn_emolex import UMMLexiconLearner as UMM
    >>> bigrams = UMM(vectorizer=TermVectorizer(n_bigrams=1))
    >>> concepts = UMM(vectorizer=TermVectorizer(concepts={"elated": "glad"}))
    >>> model = ConsolidatedLexiconLearner([bigrams, concepts])
    >>> model.fit(["elated", "fed up"], ["joy", "anger"]).lexicon_.terms
    ('fed', 'fed up', 'glad', 'up')
    """

    learners: Sequence[CountingLearner] = field(kw_only=False)

    def _check_parameters(self) -> None:
        super()._check_parameters()
        learners = self.learners if isinstance(self.learners, list | tuple) else []
        kinds = {type(learner) for learner in learners}
        if len(kinds) != 1 or not issubclass(kinds.pop(), CountingLearner):
            raise ValueError(
                "learners must be a list of count-based learners of one class, since other "
                f"weights are on different scales; got {self.learners!r}."
            )
        for learner in learners:
            learner._check_parameters()
            if learner.target not in ("auto", self.target):
                raise ValueError("Set target on the consolidated learner, not its members.")
        if self.vectorizer and all(learner.vectorizer for learner in learners):
            raise ValueError(
                "Every learner has a vectorizer of its own, so the outer one would go "
                "unused. Set theirs instead."
            )
        self._settings()

    def _members(self) -> list[CountingLearner]:
        return [
            clone(learner).set_params(
                vectorizer=learner.vectorizer or self.vectorizer,
                verbose=self.verbose,
            )
            for learner in self.learners
        ]

    def _settings(self) -> TextSettings:
        every = [member._settings() for member in self._members()]
        for name in vars(every[0]).keys() - {"n_bigrams", "concepts"}:
            if any(getattr(other, name) != getattr(every[0], name) for other in every):
                raise ValueError(
                    "The learners must share every text setting but n_bigrams and "
                    f"concepts, and theirs differ in {name}."
                )
        concepts = sorted({pair for settings in every for pair in settings.concepts})
        if len(dict(concepts)) < len(concepts):
            raise ValueError("The learners map one phrase to different concepts.")
        n_bigrams = max(
            (s.n_bigrams for s in every), key=lambda n: np.inf if isinstance(n, str) else n
        )
        return replace(every[0], concepts=tuple(concepts), n_bigrams=n_bigrams)

    def _check_incremental(self) -> None:
        for learner in self.learners:
            learner._check_incremental()

    def _count(self, data: Documents | Corpus, targets: Targets) -> list[Counts]:
        return [member._count(data, targets)[0] for member in self._members()]

    def _build(self, counts: list[Counts]) -> Lexicon:
        pairs = zip(self._members(), counts, strict=True)
        return self._consolidate([member._build([own]) for member, own in pairs])

    def _learn(self, corpus: Corpus, targets: Targets) -> Lexicon:
        members = self._members()
        return self._join(members, [m._learn(corpus, targets) for m in members])

    def _learn_texts(self, documents: Documents, targets: Targets) -> Lexicon:
        members = self._members()
        return self._join(members, [m._learn_texts(documents, targets) for m in members])

    def _join(self, members: list[CountingLearner], lexicons: list[Lexicon]) -> Lexicon:
        lexicon = self._consolidate(lexicons)
        self._counts = [counts for member in members for counts in member._counts or ()]
        return lexicon

    def _learn_out_of_fold(self, documents: Documents, targets: Targets) -> Array:
        members = self._members()
        pairs = [(member, member._read(documents)) for member in members]
        self._adopt(self._join(members, [m._learn(read, targets) for m, read in pairs]))
        corpus = self._read(documents)

        def held_out(_: Any, train: Array, test: Array) -> Array:
            lexicon = self._consolidate(
                [member._learn(read[train], targets[train]) for member, read in pairs]
            )
            return Spotter(lexicon).score_corpus(
                corpus[test], self.features, self.include_neutral
            )

        return self._cross_fit(held_out, targets, np.diff(corpus.matrix.indptr) > 0)

    def _consolidate(self, lexicons: list[Lexicon]) -> Lexicon:
        first = lexicons[0]
        terms, settings = first.terms, first.settings
        if settings is not None:
            settings = self._settings()
            lexicons = [_without_replaced(lexicon, settings) for lexicon in lexicons]
            terms = tuple(sorted({term for lexicon in lexicons for term in lexicon.terms}))
        places = {term: row for row, term in enumerate(terms)}
        rows = np.array([places[t] for lexicon in lexicons for t in lexicon.terms], np.intp)
        # The members saw the same documents, so counts too are not added.
        fields: dict[str, Any] = {
            name: merge_rows(
                np.concatenate([getattr(x, name) for x in lexicons]),
                rows,
                len(terms),
                np.maximum,
            )
            for name in PER_TERM
            if getattr(first, name) is not None
        }
        spellings = {k: v for lexicon in lexicons for k, v in lexicon.spellings.items()}
        fields["decision"] = replace(first.decision, share=share_for(fields["weights"]))
        merged = replace(
            first, terms=terms, settings=settings, spellings=spellings, **fields
        )
        return merged.select(top_n=self.top_n, cutoff=self.cutoff)


def _without_replaced(lexicon: Lexicon, settings: TextSettings) -> Lexicon:
    """Drop the terms that can no longer occur once concepts have replaced their words."""
    own = set(lexicon.settings.concepts if lexicon.settings else ())
    others = [pair for pair in settings.concepts if pair not in own]
    plain = replace(settings, concepts=(), stop_words=())
    phrases, names = (normal_forms([pair[k] for pair in others], plain) for k in (0, 1))
    replaced = [phrase for phrase in set(phrases) - set(names) if phrase]
    return take(lexicon, np.flatnonzero(~np.array(contains(lexicon.terms, replaced), bool)))
