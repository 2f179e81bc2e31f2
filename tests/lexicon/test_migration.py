"""Lexicons that were saved under other rules for text."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, TermVectorizer


def version_1(terms, weights, documents=None, **settings):
    content = json.loads(Path(__file__).with_name("version_1.json").read_bytes())
    content["settings"] |= {"stemmer": None, "concepts": [], "stop_words": []} | settings
    content |= {"terms": terms, "weights": [weights, [0] * len(terms)], "spellings": {}}
    counts = documents and [documents, documents]
    content |= {"document_counts": documents, "counts": counts, "backoff": None}
    Path("old.json").write_text(json.dumps(content))
    return Lexicon.load("old.json")


def test_terms_take_the_new_form_and_the_best_attested_weight():
    lexicon = version_1(
        ["so", "sooo", "not_saaad", "sooo goood", "5550142"],
        [1, 9, 2, 3, 4],
        [50, 1, 1, 2, 1],
    )
    assert lexicon.terms == ("so", "not_sad", "so good", "5550142")
    assert lexicon.weights[:, 0].tolist() == [1, 2, 3, 4]


@pytest.mark.parametrize(
    ("language", "word"),
    [("ru", "весёлый"), ("el", "φόβος"), ("nb", "glad"), ("sp", "feliz")],
)
def test_a_word_still_matches(language, word):
    model = KeywordSpottingClassifier(version_1([word], [5], language=language))
    assert len(model.explain(word).matches) == 1


def test_long_texts_are_mended_and_short_ones_score_as_before():
    model = KeywordSpottingClassifier(version_1(["a", "b"], [-1, 9], [3, 3]))
    assert model.transform(["a b a"])[0, 0] == pytest.approx(8 / 2**0.5 - 0.31393)
    assert model.predict(["a " * 500 + "b"]) == ["joy"]


def stemmed_otherwise(stemmer):
    """Save a lexicon, and give it the stems of another release of the stemmer."""
    vectorizer = TermVectorizer(language="nl", stemmer=stemmer)
    entries = {"gelukkige": {"joy": 1}, "not_woedende mensen": {"joy": 2}}
    lexicon = Lexicon.from_dict(entries, vectorizer=vectorizer)
    terms = ("gelukx", "not_woedx mensx")
    spellings = {"gelukx": "gelukkige", "woedx": "woedende", "mensx": "mensen"}
    replace(lexicon, terms=terms, spellings=spellings).save("stems.json")
    return lexicon


def test_stems_follow_a_stemmer_that_has_changed():
    expected = stemmed_otherwise("snowball")
    assert Lexicon.load("stems.json") == expected


def test_another_stemmer_function_is_refused():
    stemmed_otherwise(lambda word: word[:4])
    with pytest.raises(ValueError, match="another stemmer function"):
        Lexicon.load("stems.json", stemmer=lambda word: word[:4])
