"""Text as people write it."""

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest

from sklearn_emolex import KeywordSpottingClassifier, Lexicon, TermVectorizer
from sklearn_emolex.text._documents import as_documents
from sklearn_emolex.text._folding import fold
from sklearn_emolex.text._languages import all_rules


def terms(text, **settings):
    return set(TermVectorizer(**settings).fit([text]).terms_)


def classifier(entries, **settings):
    weights = {entry: {"x": 1} for entry in entries}
    return KeywordSpottingClassifier(
        Lexicon.from_dict(weights, vectorizer=TermVectorizer(**settings))
    )


def matched(entries, text, **settings):
    return [
        (m.term, text[m.start : m.end])
        for m in classifier(entries, **settings).explain(text).matches
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("&lt;3 &quot;glad&quot; &amp; &amp;lt;3", "<3 glad"),
        ("don&#39;t go &#x1F621; caf&eacute;", "don't not_go 😡 café"),
        ("R&D; at&t &nope;", "r d at t nope"),
        ("sooo saaad happyyyy", "so sad happy"),
        ("goood god cooool tooo", "good god cool too"),
        ("zzzzz 1000 brrrrr", "zzz 1000 brrr"),
        ("٠٥٥١٢٣٤٥٦٧ १२३४५६ call", "call"),
        ("cannot be any happier", "cannot be any happier"),
        ("ca n't stop smiling", "ca n't stop smiling"),
        ("#SoSad #IAmOK #sosad SoSad", "so sad i am ok sosad"),
        ("do n't feel happy", "do n't not_feel not_happy"),
        ("didn t cry", "didn t not_cry"),
        ("not only happy", "not only happy"),
        ("never been so happy", "never been so happy"),
        ("couldn't be happier", "couldn't be happier"),
        ("no doubt excellent", "no doubt excellent"),
        ("not not happy", "not happy"),
        ("never been happy", "never not_been not_happy"),
        ("in 2020 call 5550142 or ab5550142 90210", "in 2020 call or"),
        ("glad " + "xy" * 200 + " e" + "\u0301" * 100_000, "glad"),
    ],
    ids=lambda value: value[:30],
)
def test_terms(text, expected):
    assert terms(text) == set(expected.split())


def test_an_idiom_is_not_confused_with_another_by_stemming():
    assert "not_happi" in terms("couldn't be happy", stemmer="snowball")
    assert "happier" in terms("couldn't be happier", stemmer="snowball")


def test_spans_point_into_the_original():
    text = "é &amp;&quot;sooo &lt;3 #SoSad caf&eacute;&#33;"
    found = matched(["so", "<3", "sad", "café"], text)
    assert [written for _, written in found] == [
        "sooo",
        "&lt;3",
        "So",
        "Sad",
        "caf&eacute;",
    ]
    _, second = classifier(["sad"]).explain([text, "&lt; sad"])
    assert second.matches[0][1:3] == (5, 8)


def test_chinese_is_negated():
    assert matched(["开心"], "我很开心", language="zh")
    for text in ("我不开心", "我没有很开心", "我不是很开心"):
        assert not matched(["开心"], text, language="zh")
    assert matched(["开心"], "不但开心", language="zh")


def test_in_a_list_without_spaces_the_longer_entry_counts_alone():
    found = matched(["印度", "印度尼西亚", "西亚", "度"], "印度尼西亚和印度", language="zh")
    assert [term for term, _ in found] == ["印度尼西亚", "印度"]


@pytest.mark.parametrize(
    ("language", "one", "other"),
    [
        ("ar", "حَزِين", "حزين"),
        ("ar", "أمل", "امل"),
        ("fa", "غمگين", "غمگین"),
        ("he", "שָׂמֵחַ", "שמח"),
        ("el", "ΦΟΒΟΣ", "φόβος"),
        ("ru", "весёлый", "веселый"),
        ("ru", "стра́шно", "страшно"),
        ("ro", "ruşine", "rușine"),
        ("fr", "cœur", "coeur"),
        ("hi", "ख़ुश", "खुश"),
        ("it", "perchè", "perché"),
        ("tr", "hikâye", "hikaye"),
        ("vi", "khỏe", "khoẻ"),
    ],
)
def test_spellings_of_one_word_match(language, one, other):
    assert matched([one], other, language=language)
    assert matched([other], one, language=language)


@pytest.mark.parametrize(
    ("language", "words"),
    [
        ("es", "sí si"),
        ("el", "πότε ποτέ"),
        ("tr", "kâr kar"),
        ("ru", "мой мои"),
        ("de", "schön schon"),
    ],
)
def test_accents_that_tell_words_apart_stay(language, words):
    assert len(terms(words, language=language, negation=False)) == 2


@pytest.mark.parametrize("language", sorted(all_rules()))
def test_each_languages_rules_are_usable_and_stable(language):
    assert terms("a b", language=language)
    folded = fold(
        " ".join(v for v in all_rules()[language].values() if isinstance(v, str)), language
    )
    assert fold(folded, language) == folded


@pytest.mark.parametrize(
    "entry", ["D:", "(8", "*o*", "a+", "-ness", "8-)", "8-D", "o_a", "d!", "f*** it*"]
)
def test_an_entry_never_becomes_another_word(entry):
    with pytest.warns(UserWarning, match="can never match"):
        assert not matched([entry], "vitamin D for 8 d weeks, o a ness f it")


def test_a_stretched_entry_gives_way_to_its_plain_twin():
    lexicon = Lexicon.from_dict({"so": {"x": 1}, "sooo": {"x": 9}, "saaad": {"x": 2}})
    assert (lexicon["so"], lexicon["sad"]) == ({"x": 1}, {"x": 2})


def test_a_table_of_learned_characters_and_pairs_still_adds_up():
    text = "".join(map(chr, range(0x4E00, 0x4E20)))
    assert len(matched(terms(text), text[:2], language="zh")) == 3


def test_a_token_that_looks_negated_is_counted_alike_in_fit_and_transform():
    vectorizer, tokens = TermVectorizer(n_bigrams=5), [["not_good", "movie"]]
    assert (vectorizer.fit_transform(tokens) != vectorizer.transform(tokens)).nnz == 0


def test_a_vectorizer_keeps_no_spelling_of_a_dropped_stem():
    vectorizer = TermVectorizer(stemmer="prefix", min_df=2).fit(["angry Qwzyxby", "angry"])
    assert vectorizer.spellings_ == {"angry": "angry"}


def test_a_language_code_must_name_a_language():
    with pytest.raises(ValueError, match="'sp' names no language"):
        TermVectorizer(language="sp").fit(["hola"])


@pytest.mark.parametrize("stemmer", [None, "snowball", "lemma"])
def test_two_codes_of_one_language_work_alike(stemmer):
    found = [terms("ikke glade", language=code, stemmer=stemmer) for code in ("nb", "no")]
    assert found[0] == found[1]
    assert any(term.startswith("not_") for term in found[0])


def test_wildcards():
    entries = ["Safe*", "safeg*", "safety", "not_safe*", "un*", "safe house"]
    text = "safe, SAFER safeguard safety saf, not safely, not unsafe, a safe house"
    assert matched(entries, text) == [
        ("safe*", "safe"),
        ("safe*", "SAFER"),
        ("safeg*", "safeguard"),
        ("safety", "safety"),
        ("not_safe*", "safely"),
        ("safe*", "safe"),
        ("safe house", "safe house"),
    ]
    lexicon = classifier(entries).lexicon_
    assert not lexicon.remove("saf*").weights[lexicon.terms.index("safety")].any()
    assert lexicon["safest"] == {"x": 1}
    assert not KeywordSpottingClassifier(lexicon.remove("safer")).transform(["safer"]).any()
    assert matched(["счаст*", ":*"], "счастье :* :(", language="ru") == [
        ("счаст*", "счастье"),
        (":*", ":*"),
    ]


@pytest.mark.parametrize(
    "make",
    [
        pa.array,
        lambda texts: pa.array(["skipped", *texts], pa.large_string())[1:],
        lambda texts: pa.chunked_array([texts[:70], [], texts[70:]], pa.string()),
        lambda texts: pa.table({"text": texts}),
        pl.Series,
        lambda texts: pd.Series(texts, dtype="string[pyarrow]"),
        lambda texts: pd.Series(texts, dtype=pd.ArrowDtype(pa.string())),
    ],
)
def test_arrows_buffers_are_read_as_strings_are(make):
    texts = [f"not 😡 w{i} &lt;3" if i % 7 else "" for i in range(500)] + ["a\0b"]
    assert not isinstance(as_documents(make(texts)), list)
    vectorizer = TermVectorizer(n_bigrams=9)
    expected = vectorizer.fit_transform(texts)
    assert np.array_equal(
        vectorizer.fit_transform(make(texts)).toarray(), expected.toarray()
    )
    model = classifier(["<3"])
    assert model.explain(make(texts)) == model.explain(texts)
    with pytest.raises(ValueError, match="row 501 is missing"):
        vectorizer.fit(make([*texts, None]))
