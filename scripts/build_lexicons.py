"""Build each language's ready lexicon and prior, into the package.

Usage: python scripts/build_lexicons.py [LANGUAGE ...]

It needs the "build" extra. Any language that the encoder knows will do: its words come from
wordfreq or from --words, and lists of its own in scripts/data improve it.
"""

import argparse
from pathlib import Path

import numpy as np
from build_word_lists import SIZES, public_words
from lexicons import affect, english, priors, ready
from lexicons.encoder import Encoder
from lexicons.table import Table, table_of
from lexicons.vocabulary import Vocabulary

from sklearn_emolex import Lexicon
from sklearn_emolex.text import _public_words

ENCODER = "sentence-transformers/paraphrase-multilingual-mpnet-base-v2"
LEXICONS = Path(__file__).parents[1] / "sklearn_emolex/datasets/data"
MADE_FROM = (
    "model-written word lists and sentences, spread by the encoder "
    "paraphrase-multilingual-mpnet-base-v2 (Reimers and Gurevych, 2020) to the words of "
    "wordfreq (Speer, 2022). Names of groups of people have no weight. Licence: CC BY-SA "
    "4.0, https://creativecommons.org/licenses/by-sa/4.0/"
)
CORPORA = (
    "GoEmotions (Demszky, Movshovitz-Attias, Ko, Cowen, Nemade and Ravi, 2020) and XED "
    "(Öhman, Pàmies, Kajava and Tiedemann, 2020), with their labels regrouped"
)


def words_of(language: str, path: Path | None) -> list[str]:
    """Return a language's words, most frequent first."""
    if path:
        return path.read_text("utf-8-sig").split()
    return list(_public_words.public_words(language)) or public_words(language)


def english_lexicon(table: Table, data_home: Path | None) -> Lexicon:
    """Fit the English lexicon to the public corpora, and record their texts."""
    corpora = english.corpora(data_home)
    priors.save_fingerprints({name: corpus.data for name, corpus in corpora.items()})
    table, weights, bias = english.fit(table, english.sources(corpora))
    notes = f"Learned from {CORPORA}, and from {MADE_FROM}"
    return ready.lexicon_of("en", table, weights, bias, notes)


def carried_lexicon(language: str, table: Table) -> Lexicon:
    """Make the lexicon of a language for which there is no labelled text."""
    bias = np.full(len(ready.EKMAN), ready.BIAS)
    notes = f"Made from {MADE_FROM}"
    return ready.lexicon_of(language, table, ready.weights_of(table), bias, notes)


def main() -> None:
    """Build and save the files."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("languages", nargs="*", default=list(SIZES), metavar="LANGUAGE")
    parser.add_argument("--words", type=Path, help="one word a line, most frequent first")
    parser.add_argument("--data-home", type=Path, help="where the corpora are kept")
    parser.add_argument(
        "--cache", type=Path, default=Path("build/vectors"), help="where vectors are kept"
    )
    options = parser.parse_args()
    if options.words and len(options.languages) != 1:
        parser.error("--words goes with one language")

    encoder = Encoder(ENCODER, options.cache)
    source = Vocabulary.of("en", words_of("en", None), encoder)
    teacher = affect.Teacher(source, encoder)
    for language in options.languages:
        if language == "en":
            table = table_of(source, source, teacher)
            lexicon = english_lexicon(table, options.data_home)
        else:
            vocabulary = Vocabulary.of(language, words_of(language, options.words), encoder)
            table = table_of(vocabulary, source, teacher)
            lexicon = carried_lexicon(language, table)
        lexicon.save(LEXICONS / f"lexicon_{language}.npz")
        priors.save_prior(language, table, lexicon)
        print(f"{language}: {lexicon}", flush=True)


if __name__ == "__main__":
    main()
