"""Phrases of three words or more, which have a loop of their own."""

import tracemalloc

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sklearn_emolex import KeywordSpottingClassifier, Lexicon
from sklearn_emolex._kernels.memory import BLOCK


def classifier(entries):
    return KeywordSpottingClassifier(Lexicon.from_dict({e: {"x": 1} for e in entries}))


def assert_all_are_found(entries, texts):
    expected = [
        [
            (entry, start, start + len(entry))
            for start in range(len(text))
            for entry in sorted(entries, key=len)
            if text.startswith(entry, start)
        ]
        for text in texts
    ]
    found = classifier(entries).explain(texts)
    assert [[match[:3] for match in each.matches] for each in found] == expected


def letters(choices, shortest, longest):
    words = st.lists(st.sampled_from(choices), min_size=shortest, max_size=longest)
    return words.map(" ".join)


@given(st.sets(letters("ab", 1, 6), min_size=1), st.lists(letters("aab,", 0, 12)))
def test_phrases_are_found_as_a_search_finds_them(entries, texts):
    assert_all_are_found(entries, [*texts, "a b"])


@pytest.mark.parametrize("before", range(BLOCK - 5, BLOCK + 2))
def test_a_phrase_may_cross_a_block_but_not_a_document(before):
    entries = ["a", "a b", "a b c", "a b c d", "b c d", "c d", "d"]
    assert_all_are_found(entries, ["x " * before + "a b c d"])
    assert_all_are_found(entries, ["x " * before + "a b c", "d"])


def test_every_token_may_start_a_phrase_of_every_length():
    entries = [" ".join("a" * n) for n in (1, 2, 3, 5, 9)]
    assert_all_are_found(entries, ["a " * (BLOCK + 9)])


def test_a_long_entry_needs_no_more_memory_than_a_short_one():
    def peak(n_words):
        model = classifier([" ".join(f"w{i}" for i in range(n_words))])
        model.predict(["w0 w1"])
        tracemalloc.start()
        try:
            model.predict(["w0 w1 " * 10_000])
            return tracemalloc.get_traced_memory()[1]
        finally:
            tracemalloc.stop()

    assert peak(300) < 2 * peak(3)
