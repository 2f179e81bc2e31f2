import pickle
import re
import unicodedata
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from sklearn.feature_extraction.text import CountVectorizer

from sklearn_emolex import TermVectorizer
from sklearn_emolex.datasets import load_concepts


def terms(text, **settings):
    return set(TermVectorizer(**settings).fit([text]).terms_)


@pytest.mark.parametrize(
    ("text", "language", "expected"),
    [
        ("I am HAPPY!", "en", "i am happy"),
        ("I am not happy", "en", "i am not not_happy"),
        ("not happy, sad", "en", "not not_happy sad"),
        ("not happy but sad", "en", "not not_happy but sad"),
        ("not happy - sad", "en", "not not_happy sad"),
        ('not "happy"', "en", "not not_happy"),
        ("no a b c d", "en", "no not_a not_b not_c d"),
        ("not happy 😡", "en", "not not_happy 😡"),
        ("not happy", None, "not happy"),
        ("mutlu değilim bugün", "tr", "not_mutlu değilim bugün"),
        ("üzgünüm, mutlu değil", "tr", "üzgünüm not_mutlu değil"),
        ("je n'aime pas l’hiver", "fr", "je n not_aime pas not_l not_hiver"),
        ("don't go. DON’T", "en", "don't not_go"),
        ("ugh😡😡 ❤️ :( 👩‍👩‍👧 🇹🇷🇫🇮", "en", "ugh 😡 ❤ :( 👩‍👩‍👧 🇹🇷 🇫🇮"),
        ("note:Dogs", "en", "note dogs"),
        ("#fuming @sam_1 http://example.org/a?b=c", "en", "fuming"),
        ("mail jo.b@example.org www.example.org t.co/x1 and/or", "en", "mail and or"),
        ("@sam.smith @jo-b @小明 hi @sam. Sad", "en", "hi sad"),
        ("not http://example.org. Sad", "en", "not sad"),
        ("İĞRENÇ KIZGIN İyi", "tr", "iğrenç kızgın iyi"),
        ("İyi KING", "en", "iyi king"),
        ("ΦΌΒΟΣ φόβος STRASSE Straße", "el", "φοβος strasse"),
        ("मैं बहुत दुखी हूँ", "hi", "मैं बहुत दुखी हूँ"),
        ("我很怕", "zh", "我 很 怕 我很 很怕"),
        ("ｈａｐｐｙ hap\u00adpy hap\u200bpy", "en", "happy"),
    ],
)
def test_terms(text, language, expected):
    assert terms(text, language=language) == set(expected.split())


@pytest.mark.parametrize(
    "text", ["café İğne", "한국어 기쁨", "がっかり", "tiếng Việt", "ёлка", "กลัวทำ"]
)
@pytest.mark.parametrize("form", ["NFD", "NFKD"])
def test_encodings_of_one_text_give_the_same_terms(text, form):
    assert terms(unicodedata.normalize(form, text), language="tr") == terms(
        text, language="tr"
    )


def test_no_phrase_crosses_a_sentence_or_a_link():
    found = terms("not happy. Sad @sam day", n_bigrams=9)
    assert {term for term in found if " " in term} == {"not happy"}


def test_the_most_frequent_bigrams_are_kept_and_ties_go_by_name():
    texts = ["z y", "z y", "m n", "c d"]
    assert TermVectorizer(n_bigrams=2).fit(texts).terms_ == [
        "c",
        "c d",
        "d",
        "m",
        "n",
        "y",
        "z",
        "z y",
    ]
    assert TermVectorizer(n_bigrams="repeated", min_df=2).fit(texts).terms_ == [
        "y",
        "z",
        "z y",
    ]


def test_punctuation_can_be_terms():
    assert terms("what?! well...", punctuation=True) == {"what", "?", "!", "well", "..."}


def test_stop_words_spare_negators_and_emotion_words():
    found = terms("I cry alone, never happy in the", stop_words="auto")
    assert found == {"cry", "alone", "never", "not_happy"}
    found = terms("ben yalnız, ve iyi değil", stop_words="auto", language="tr")
    assert found == {"yalnız", "not_iyi", "değil"}
    assert terms("sick of THE rain", stop_words=["Of", "the"], n_bigrams=1) == {
        "sick",
        "rain",
        "sick rain",
    }


@pytest.mark.parametrize(
    ("stemmer", "language", "text", "expected"),
    [
        ("prefix", "tr", "korkuyorum korkunç 👩‍👩‍👧‍👦", {"korku", "👩‍👩‍👧‍👦"}),
        ("snowball", "en", "crying cries", {"cri"}),
        ("snowball", "tr", "ları", {"ları"}),
        ("lemma", "en", "wept weeping I", {"weep", "i"}),
    ],
)
def test_stemmers(stemmer, language, text, expected):
    vectorizer = TermVectorizer(stemmer=stemmer, language=language).fit([text])
    assert set(vectorizer.terms_) == expected
    counts = vectorizer.transform([text])
    assert (pickle.loads(pickle.dumps(vectorizer)).transform([text]) != counts).nnz == 0


def test_a_stemmer_runs_once_per_distinct_word():
    calls = []
    vectorizer = TermVectorizer(stemmer=lambda word: calls.append(word) or word[:3])
    vectorizer.fit(["Crying crying CRYING cry"] * 500)
    assert sorted(calls) == ["cry", "crying"]
    assert vectorizer.spellings_ == {"cry": "crying"}


def test_concepts_replace_the_longest_match():
    concepts = {"happy": ["over the moon", "glad"], "space": ["the moon"], "done": ["over"]}
    vectorizer = TermVectorizer(concepts=concepts, stop_words=["the"])
    texts = ["Over the moon", "not over the moon", "over. The moon", "over the", "moon"]
    matrix = vectorizer.fit_transform(texts)
    found = [set(vectorizer.get_feature_names_out()[row.indices]) for row in matrix]
    assert found == [{"happy"}, {"not", "not_happy"}, {"done", "space"}, {"done"}, {"moon"}]


@pytest.mark.parametrize("language", ["en", "tr"])
def test_starter_concepts_all_match(language):
    concepts = load_concepts(language)
    phrases = [phrase for group in concepts.values() for phrase in group]
    vectorizer = TermVectorizer(language=language, concepts=concepts)
    assert set(vectorizer.fit(phrases).terms_) == set(concepts)


TEXTS = ["so glad", "", "so livid"]


@pytest.mark.parametrize(
    "make",
    [
        tuple,
        iter,
        np.array,
        lambda texts: np.array(texts)[:, None],
        lambda texts: [[text] for text in texts],
        lambda texts: pd.Series(texts, index=[5, 3, 1]),
        lambda texts: pd.Series(texts, dtype="category"),
        lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
        lambda texts: pd.DataFrame({"header": texts}),
        pl.Series,
        lambda texts: pl.DataFrame({"header": texts}),
        pa.array,
        lambda texts: pa.chunked_array([texts[:1], texts[1:]]),
        lambda texts: pa.table({"header": texts}),
        lambda texts: [text.split() for text in texts],
        lambda texts: pd.Series([text.split() for text in texts]),
    ],
)
def test_containers(make):
    vectorizer = TermVectorizer()
    assert vectorizer.fit_transform(make(TEXTS)).toarray().tolist() == [
        [1, 0, 1],
        [0, 0, 0],
        [0, 1, 1],
    ]
    assert vectorizer.terms_ == ["glad", "livid", "so"]


def test_tokens_are_not_split_again():
    documents = [
        ["New York", "well-being", "我", "害怕"],
        ["new", "york", "not_x", ",", "not", "x"],
    ]
    vectorizer = TermVectorizer(n_bigrams=99)
    matrix = vectorizer.fit_transform(documents)
    assert {"new york", "well-being", "害怕", "我 害怕"} <= set(vectorizer.terms_)
    assert len(set(vectorizer.terms_)) == len(vectorizer.terms_)
    assert (matrix != vectorizer.transform(documents)).nnz == 0


@pytest.mark.parametrize(
    ("X", "message"),
    [
        ("so glad", "Wrap it in a list"),
        (pd.DataFrame({"a": ["x"], "b": ["y"]}), "Pick the one"),
        (["so glad", None], "row 1 is missing"),
        ([np.nan, "so glad"], "row 0 is missing"),
        (pd.Series(["so glad", pd.NA], dtype="string"), "row 1 is missing"),
        (pa.array(["so glad", None]), "row 1 is missing"),
        (["a"] * 500 + [7], "Row 500 is of type int"),
        ([b"so glad"], "Row 0 is of type bytes"),
        ([["so"], "glad"], "Row 1"),
        (["", " ", "!"], "hold no terms"),
        (np.ones((2, 2)), "holds numbers"),
    ],
)
def test_bad_input_names_the_cause(X, message):
    with pytest.raises(ValueError, match=message):
        TermVectorizer().fit(X)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"language": "english"}, "ISO 639-1"),
        ({"stemmer": "porter"}, "stemmer must be"),
        ({"stemmer": "snowball", "language": "zh"}, "does not support"),
        ({"stemmer": "lemma", "language": None}, "does not support"),
        ({"stemmer": len}, "must return a word"),
        ({"stop_words": "english"}, "auto"),
        ({"stop_words": "auto", "language": "zu"}, "no list"),
        ({"min_df": 5}, "min_df=5"),
        ({"n_bigrams": -1}, "n_bigrams"),
        ({"concepts": {"a": ["x"], "b": ["x"]}}, "two concepts"),
        ({"concepts": {"a b c d": "x"}}, "one to three"),
    ],
)
def test_bad_settings_name_the_cause(settings, message):
    with pytest.raises(ValueError, match=message):
        TermVectorizer(**settings).fit(["so glad"])


def test_threads_can_share_a_vectorizer(sample):
    vectorizer = TermVectorizer().fit(sample[0])
    jobs = [
        [f"{text} new{k}x{i}" for i, text in enumerate(sample[0] * 20)] for k in range(8)
    ]
    expected = vectorizer.transform(sample[0] * 20).sum()
    with ThreadPoolExecutor(4) as pool:
        assert {matrix.sum() for matrix in pool.map(vectorizer.transform, jobs)} == {
            expected
        }


def test_a_pickle_holds_no_word_that_was_only_transformed():
    vectorizer = TermVectorizer().fit(["so glad"])
    vectorizer.transform(["confidential"])
    assert b"confidential" not in pickle.dumps(vectorizer)


def test_counts_equal_count_vectorizers_on_plain_real_text(corpus):
    texts, _ = corpus("carer")
    texts = texts[[not re.search(r"(\w)\1\1|\d{5}", text) for text in texts]]
    expected = CountVectorizer(token_pattern=r"\w+").fit_transform(texts)
    assert (TermVectorizer(negation=False).fit_transform(texts) != expected).nnz == 0


def test_a_token_with_a_space_counts_alike_in_fit_and_transform():
    rows, vectorizer = [["new york", "new york"], ["new", "york"]], TermVectorizer()
    assert vectorizer.fit_transform(rows).toarray().tolist() == [[0, 2, 0], [1, 1, 1]]
    assert vectorizer.transform(rows).toarray().tolist() == [[0, 2, 0], [1, 1, 1]]


@pytest.mark.parametrize(
    "token", ["happy\n", "Happy\r\n", "\thappy", "happy\xa0", " happy"]
)
def test_tokens_lose_any_white_space_around_them(token):
    assert TermVectorizer().fit([["so", token]]).terms_ == ["happy", "so"]
