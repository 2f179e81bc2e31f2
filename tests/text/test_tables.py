import pickle
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_emolex import KeywordSpottingClassifier, Lexicon
from sklearn_emolex._kernels.layout import token_code
from sklearn_emolex.text._analyzer import Analyzer
from sklearn_emolex.text._folding import fold, simple_folds
from sklearn_emolex.text._fragments import FragmentIndex
from sklearn_emolex.text._languages import all_rules
from sklearn_emolex.text._scanning import describe
from sklearn_emolex.text._settings import TextSettings
from sklearn_emolex.text._tables import PhraseTable, StringTable, encode, pack, strings
from sklearn_emolex.text._vocabulary import TermIndex

SPELLING = {"respell", "dotless"}
words = st.lists(st.text("aж", max_size=20), max_size=60)


@given(words, words)
def test_strings_are_numbered_as_a_dict_would(added, sought):
    table, numbers = StringTable(), {}
    expected = [numbers.setdefault(word, len(numbers)) for word in added]
    assert table.number(pack(added)).tolist() == expected
    found = table.number(pack(sought), add=False)
    assert found.tolist() == [numbers.get(word, -1) for word in sought]


def test_long_strings_with_one_hash_stay_apart():
    # So many strings with one start must share some of their 32-bit hashes.
    strings = [f"the same long, long start {i:06}" for i in range(1 << 18)]
    table, numbers = StringTable(), np.arange(len(strings))
    assert np.array_equal(table.number(pack(strings[::2])), numbers[::2] // 2)
    found = table.number(pack(strings), add=False)
    assert np.array_equal(found, np.where(numbers % 2, -1, numbers // 2))


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), min_size=1))
def test_pairs_are_numbered_as_a_dict_would(pairs):
    numbers = {}
    expected = [2 * numbers.setdefault(pair, len(numbers)) + 1 for pair in pairs]
    assert PhraseTable().extend(*np.array(pairs).T).tolist() == expected


def test_a_token_spells_a_phrase_whatever_was_read_before():
    lexicon = Lexicon.from_dict({"fed up": {"anger": 1}, "not_fed up": {"joy": 1}})
    model = KeywordSpottingClassifier(lexicon)
    assert model.predict(["fed up", "a bus"]).tolist() == ["anger", "neutral"]
    tokens = [["fed up"], ["not", "fed up"], ["not_fed up"], ["a bus"]]
    assert model.predict(tokens).tolist() == ["anger", "joy", "joy", "neutral"]


def test_a_term_without_spaces_matches_beside_one_that_loses_its_mark():
    # Dividing gives the first term one more part, and the second one fewer.
    terms = ["高兴", "a \u0301"]
    analyzer = Analyzer(TextSettings(), TermIndex(terms))
    assert next(analyzer.batches(["很高兴"])).columns.tolist() == [0]


def test_pairs_of_neighbours_keep_their_numbers_as_the_table_grows():
    words = np.random.default_rng(0).integers(150, size=30_000)
    numbers = {}
    expected = [numbers.setdefault(pair, len(numbers)) for pair in pairwise(words)]
    table, codes = PhraseTable(), token_code(words, 0)
    assert table.number_neighbours(codes, 0, add=True).tolist() == [*expected, -1]
    found = table.number_neighbours(codes[::-1].copy(), 0, add=False)
    assert found[:-1].tolist() == [numbers.get(pair, -1) for pair in pairwise(words[::-1])]


@given(words, words, st.booleans())
def test_the_sieve_holds_back_no_fragment_of_the_table(known, sought, beginnings):
    table = StringTable()
    table.number(pack(known := list(dict.fromkeys(known))))
    found = FragmentIndex(table, (2, 9), beginnings=beginnings).find(encode(pack(sought)))
    for k, word in enumerate(sought):
        starts = range(1 if beginnings else len(word))
        parts = [
            word[i : i + n] for n in range(2, 10) for i in starts if i + n <= len(word)
        ]
        own = found.numbers[found.bounds[k] : found.bounds[k + 1]]
        assert [known[i] for i in own if i >= 0] == [p for p in parts if p in known]
        assert found.totals[k] == len(parts)


@pytest.mark.parametrize(
    "language", [None, *(k for k, r in all_rules().items() if SPELLING & set(r))]
)
def test_the_loop_folds_simple_words_as_python_would(language):
    characters = [chr(k) for k in np.flatnonzero(simple_folds(language))]
    assert {"x", "ж", "X", "Ж"} < set(characters)
    random = np.random.default_rng(0)
    letters = [each for each in characters if each.isalpha()]
    neighbours = map("".join, product(letters[:80], repeat=2))
    mixed = map("".join, random.choice(characters, (20_000, 3)))
    spellings = [*neighbours, *mixed]
    packed = pack(spellings)
    found = describe(encode(packed), len(spellings), simple_folds(language))
    assert not found.n_unusual
    assert pack(strings(found.data, found.spans)) == fold(packed, language)
    assert fold(packed, language) == packed.lower()


def test_a_pickled_table_is_small_and_goes_on_numbering():
    table = StringTable()
    table.number(pack(["glad", "livid"]))
    pickled = pickle.dumps(table)
    assert len(pickled) < 2000
    numbers = pickle.loads(pickled).number(pack(["livid", "sad", "glad", "sad"]))
    assert numbers.tolist() == [1, 2, 0, 2]
