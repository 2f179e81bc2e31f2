"""The model-written word lists and sentences in scripts/data."""

import tomllib
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np

from sklearn_emolex.lexicon._entries import normal_forms
from sklearn_emolex.text._folding import fold
from sklearn_emolex.text._settings import TextSettings

DATA = Path(__file__).parents[1] / "data"
# How surely each kind of entry stands for its emotion.
STRENGTHS = {"feelings": 1.0, "emoji": 1.0, "cues": 0.6}


class Labelled(NamedTuple):
    """Texts, each with a strength from 0 to 1 per emotion. A neutral one has only 0."""

    texts: list[str]
    strengths: np.ndarray


def as_terms(entries: list[str], language: str) -> list[str]:
    """Return the distinct terms that entries match as."""
    forms = normal_forms(entries, TextSettings(language=language))
    return list(dict.fromkeys(filter(None, forms)))


def languages() -> list[str]:
    """Return the languages that have lists."""
    return sorted(path.stem.removeprefix("words_") for path in DATA.glob("words_*.toml"))


@cache
def word_lists(language: str) -> dict[str, dict[str, list[str]]]:
    """Return each emotion's terms by kind, or nothing for a language without lists."""
    if language not in languages():
        return {}
    tables = tomllib.loads((DATA / f"words_{language}.toml").read_text("utf-8"))
    lists = {
        emotion: {kind: _terms(text, kind, language) for kind, text in table.items()}
        for emotion, table in tables.items()
    }
    neutral = set(lists["neutral"]["cues"])  # the entry "what?!" becomes "what"
    for emotion in lists.keys() - {"neutral"}:
        for kind, terms in lists[emotion].items():
            lists[emotion][kind] = [term for term in terms if term not in neutral]
    return lists


def fine_emotions() -> list[str]:
    """Return the emotions of the English lists and sentences."""
    return [emotion for emotion in word_lists("en") if emotion != "neutral"]


def words(
    language: str, emotions: list[str], kinds: tuple = ("feelings", "cues")
) -> Labelled:
    """Return a language's listed terms of some kinds."""
    rows: dict[str, np.ndarray] = {}
    for emotion, table in word_lists(language).items():
        strengths = np.array([emotion == other for other in emotions], np.float32)
        for kind in kinds:
            for term in table.get(kind, []):
                rows[term] = np.maximum(rows.get(term, 0), STRENGTHS[kind] * strengths)
    return Labelled(list(rows), np.array(list(rows.values())).reshape(-1, len(emotions)))


def listed(language: str, kinds: tuple = ("feelings", "cues")) -> list[str]:
    """Return the terms of some kinds in a language's lists."""
    tables = word_lists(language).values()
    return [term for table in tables for kind in kinds for term in table.get(kind, [])]


def sentences() -> Labelled:
    """Return the English sentences."""
    emotions, texts, rows = fine_emotions(), [], []
    for path in sorted((DATA / "sentences_en").glob("*.txt")):
        for line in lines(path):
            texts.append(line)
            rows.append([emotion == path.stem for emotion in emotions])
    return Labelled(texts, np.array(rows, np.float32))


def group_names(language: str) -> list[str]:
    """Return a language's listed names of groups of people, as terms."""
    path = DATA / f"groups_{language}.txt"
    names = lines(path) if path.exists() else []
    if language == "en":
        names += " ".join(lines(DATA / "names.txt")).split()
    return as_terms(names, language)


def lines(path: Path) -> list[str]:
    """Return a file's lines, less blank ones and comments."""
    stripped = map(str.strip, path.read_text("utf-8").splitlines())
    return [line for line in stripped if line and not line.startswith("#")]


def _terms(text: str, kind: str, language: str) -> list[str]:
    entries = [" ".join(entry.split()) for entry in text.split(",") if entry.strip()]
    terms = as_terms(entries, language)
    if kind != "emoji":
        return terms
    # The tokenizer knows only some emoticons, and would make "o" of "o.O".
    whole = {fold(entry, language) for entry in entries}
    return [term for term in terms if term in whole and term not in ("!!", "!?")]
