"""The compiled loops against a plain reference."""

import json
import os
import shutil
import subprocess
import sys
import unicodedata
from collections import Counter
from itertools import pairwise, product
from pathlib import Path

import pytest
import regex
from hypothesis import given, settings
from hypothesis import strategies as st

import sklearn_emolex
from sklearn_emolex import TermVectorizer
from sklearn_emolex.text import _analyzer, _documents

MARK = r"[\p{M}\p{Emoji_Modifier}\u200d\u00ad]"
HAN = r"[\p{Han}\p{Hiragana}]"
LETTER = rf"[[\p{{L}}\p{{N}}]--{HAN}]"
LINK = rf"(?:[!-~]|{LETTER}|{MARK})*(?<![!),.;?])"
TOKEN = regex.compile(
    rf"""(?V1)
    (?P<hidden> (?: {LETTER}(?:{LETTER}|{MARK}|['’]{LETTER})*+(?=://)
                  | www(?=\.[a-zA-Z0-9]) ) {LINK}
              | @(?:{LETTER}|{MARK}|_)* )
  | (?P<word> {LETTER}(?:{LETTER}|{MARK}|['’]{LETTER})* )
  | (?P<han> {HAN}{MARK}* )
  | (?P<emoji> \p{{RI}}{{1,2}}{MARK}*
             | \p{{ExtPict}}(?:\u200d\p{{ExtPict}}|{MARK})*
             | [:;=][-']?(?:[()]|[DdPpOo/](?!{LETTER})) | <3(?!{LETTER}) )
  | (?P<mark> \.\.\. | [.,!?:;()/<=\n] )
    """,
    regex.VERBOSE,
)
ENTITIES = {"&lt;": "<", "&amp;lt;": "<", "&#39;": "'", "&#x61;": "a", "&quot;": '"'}
PIECES = [
    *["not", "don’t", "never", "but", "Happy", "SAD", "a", "7", "é", "e\u0301", "ß", "Ж"],
    *["extraordinarily", "extraordinarilx", "abcdefgh", "abcdefghijk", "abcdefghijkl"],
    *[
        "दुखी",
        "怕",
        "我",
        "の",
        "😡",
        "👍🏽",
        "👩\u200d🚀",
        "❤\ufe0f",
        "🇹🇷",
        "\u00ad",
        "www",
    ],
    *[" ", " ", " ", "\t", "\n", "\0", "_", "# ", "'", '"', ".", ",", "!", ":", ")", "<3"],
    *[" not only ", " never been so ", " n't ", " saaad ", " goood ", " 12345 ", "777"],
    *[" #SoSad ", " #IAmHAPPYNow ", " #glad ", *ENTITIES],
    *[" @sam ", " http://x.org/a_b?c=1", ":D", "\ud800"],
]


IDIOMS = [["never", "been", "so"], ["not", "only"], ["never", "not"], ["not", "not"]]
CAMEL = regex.compile(
    r"(?V1)(?<=[\p{L}\p{N}--\p{Lu}])(?=\p{Lu})|(?<=.)(?=\p{Lu}[\p{L}\p{N}--\p{Lu}--\p{Han}--\p{Hiragana}])"
)


def fold(token):
    token = token.replace("’", "'").replace("\u00ad", "").replace("\ufe0f", "")
    word = unicodedata.normalize("NFKC", token).casefold()
    if regex.fullmatch(r"(\p{L})\1\1+", word):
        return word[:3]
    short, double = (regex.sub(r"(\p{L})\1\1+", n * r"\1", word) for n in (1, 2))
    return double if double == "good" else short


def tokenize(text):
    text = regex.sub("|".join(ENTITIES), lambda found: ENTITIES[found[0]], text)
    for found in TOKEN.finditer(text):
        kind, parts = found.lastgroup, [found[0]]
        if kind == "word" and text[: found.start()].endswith(" #"):
            parts = CAMEL.split(found[0])
        for part in parts:
            private = regex.search(r"^\d{5,}$|\d{7}", fold(part))
            long = len(part.encode("utf-8", "surrogatepass")) > 255
            yield "hidden" if private or long else kind, fold(part)


def reference(text, bigrams):
    found = list(tokenize(text))
    words = [word for _, word in found]
    tokens, reach, idiom_end = [], 0, 0
    for i, (kind, word) in enumerate(found):
        stops = negator = word in ("not", "don't", "never", "n't") and i >= idiom_end
        for idiom in IDIOMS if negator else ():
            if words[i : i + len(idiom)] == idiom:
                negator, idiom_end = False, i + len(idiom)
        ends = kind in ("emoji", "mark") or word == "but"
        negated = reach > 0 and not (stops or ends)
        reach = 3 if negator else 0 if ends or stops else max(reach - 1, 0)
        tokens.append((kind, word, negated, negator))
    terms = Counter()
    for kind, word, negated, _ in tokens:
        if kind not in ("hidden", "mark"):
            terms["not_" * negated + word] += 1
    for a, b in pairwise(tokens):
        glued = a[0] == b[0] == "han"
        if (bigrams or glued) and not {a[0], b[0]} & {"hidden", "mark"}:
            negated = (a[2] or b[2]) and not (a[3] or b[3])
            terms["not_" * negated + a[1] + " " * (not glued) + b[1]] += 1
    return terms


def counts(vectorizer, matrix):
    names = vectorizer.get_feature_names_out()
    return [dict(zip(names[row.indices], row.data, strict=True)) for row in matrix]


documents = st.lists(
    st.lists(st.sampled_from(PIECES), max_size=25).map("".join), max_size=4
)


@settings(max_examples=400)
@given(documents, st.booleans())
def test_terms_equal_the_reference(texts, bigrams):
    texts = [*texts, "anchor"]
    vectorizer = TermVectorizer(n_bigrams=10_000 * bigrams)
    expected = [reference(text, bigrams) for text in texts]
    assert counts(vectorizer, vectorizer.fit_transform(texts)) == expected
    assert counts(vectorizer, vectorizer.transform(texts)) == expected
    assert vectorizer.terms_ == sorted(vectorizer.terms_)


@given(st.lists(st.text(max_size=40), max_size=5), st.sampled_from(["en", "tr", "fr"]))
def test_any_text_counts_alike_in_fit_and_transform(texts, language):
    vectorizer = TermVectorizer(language=language, n_bigrams=999, punctuation=True)
    matrix = vectorizer.fit_transform([*texts, "anchor"])
    assert (matrix != vectorizer.transform([*texts, "anchor"])).nnz == 0


WITH_ONE_HASH = """
import json, sys, numpy
from sklearn_emolex import TermVectorizer, _kernels
_kernels.hashing._ODD = numpy.zeros(3, numpy.uint64)  # every hash is now 0
assert _kernels.hashing.mix(numpy.uint64(7)) == 0
vectorizer = TermVectorizer(language=None, negation=False, stop_words=["zz"], n_bigrams=999)
row = vectorizer.fit_transform([sys.stdin.read()]).toarray()[0].tolist()
print(json.dumps(dict(zip(vectorizer.get_feature_names_out(), row))))
"""


def test_hash_collisions_merge_no_words():
    sizes = product((1, 5, 100), (0, 5), range(20))
    text = " ".join([f"{'xz' * n}{k}{'yw' * m}" for n, m, k in sizes] * 2)
    # Only loops that are not compiled can be given another hash.
    found = subprocess.check_output(
        [sys.executable, "-c", WITH_ONE_HASH],
        input=text,
        text=True,
        env=os.environ | {"NUMBA_DISABLE_JIT": "1"},
    )
    assert json.loads(found) == reference(text, True)


def test_batches_join_up():
    texts = [f"w{i % 5000} not v{i % 7} and some padding" for i in range(30_000)]
    vectorizer = TermVectorizer()
    found = counts(vectorizer, vectorizer.fit_transform(texts)[::997])
    assert found == [reference(text, False) for text in texts[::997]]


def test_long_and_repetitive_documents_finish():
    texts = [
        "not a " * 300_000,
        "a." * 300_000,
        "b" * 10**6,
        "@" * 10**5,
        "😡\u200d" * 10**5,
    ]
    vectorizer = TermVectorizer(n_bigrams=9)
    assert counts(vectorizer, vectorizer.fit_transform(texts))[0]["not_a"] == 300_000


def test_a_long_document_shrinks_its_batch(monkeypatch):
    monkeypatch.setattr(_analyzer, "_BATCH_BYTES", 10)
    monkeypatch.setattr(_documents, "_MAX_BYTES", 1000)
    assert TermVectorizer().fit_transform(["ab " * 300] * 5).sum() == 1500
    with pytest.raises(ValueError, match="Row 1 holds over"):
        TermVectorizer().fit(["a", "ab " * 400, "b"])


def test_works_where_no_cache_can_be_written(tmp_path):
    package = tmp_path / "sklearn_emolex"
    ignore = shutil.ignore_patterns("__pycache__")
    shutil.copytree(Path(sklearn_emolex.__file__).parent, package, ignore=ignore)
    (package / "__pycache__").touch()  # a file in the way stops even root
    blocked = str(package / "__pycache__")
    environment = os.environ | {
        "HOME": blocked,
        "XDG_CACHE_HOME": blocked,
        "NUMBA_CACHE_DIR": "",
    }
    code = "import sklearn_emolex as e; print(e.__file__)"
    code += "; print(e.TermVectorizer().fit(['Hi']).terms_)"
    output = subprocess.check_output(
        [sys.executable, "-c", code], cwd=tmp_path, env=environment, text=True
    )
    assert output.split() == [str(package / "__init__.py"), "['hi']"]
