from itertools import product

from sklearn_emolex import KeywordSpottingClassifier, Lexicon

FILLERS = ["".join(letters) for letters in product("bcdfg", "aeiou", "klmn")]
LEXICON = Lexicon.from_dict(
    {word: {"<joy>": 1, "fear": 1} for word in FILLERS}
    | {"glad": {"<joy>": 0.5}, "eek": {"fear": 0.25}}
)
TEXT = " ".join(FILLERS * 100) + " eek glad glad"


def test_a_long_explanation_leads_with_what_decided_it():
    explanation = KeywordSpottingClassifier(LEXICON).explain(TEXT)
    lines = repr(explanation).splitlines()
    assert len(lines) < 20
    assert max(map(len, lines)) < 300
    assert lines[2].split() == ["glad", "2", "1.000", "0.000"]
    assert lines[3].split() == ["eek", "1", "0.000", "0.250"]
    *parts, total = (float(line.split()[-2]) for line in lines[2:-1])
    assert sum(parts) == total == 10_001
    assert len(explanation.to_frame()) == 10_003


def test_a_notebook_shows_the_table_before_a_long_text():
    html = KeywordSpottingClassifier(LEXICON).explain(TEXT)._repr_html_()
    assert html.index("glad") < html.index("<mark")
    assert "first 20,000 characters" in html
    assert "<joy>" not in html
