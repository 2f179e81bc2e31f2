"""Saving and loading lexicons."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from statistics import median

import common
import numpy as np
from synthetic import EMOTIONS, LATIN

import sklearn_emolex as lib

MILLION = 1_000_000


def _large_lexicon():
    """Return words and two-word phrases, with counts and with weights of every digit."""
    rng = np.random.default_rng(0)
    letters = rng.choice(list(LATIN), (MILLION // 2 + 1000, 9))
    words = list(dict.fromkeys(map("".join, letters.tolist())))[: MILLION // 2]
    phrases = [f"{words[i % 5000]} {word}" for i, word in enumerate(words)]
    shape = MILLION, len(EMOTIONS)
    return replace(
        lib.Lexicon.from_dict({"word": dict.fromkeys(EMOTIONS, 1)}),
        terms=(*words, *phrases),
        weights=rng.random(shape),
        counts=rng.poisson(3, shape),
        document_counts=rng.poisson(9, MILLION) + 1,
    )


def large(options):
    """Seconds for a new process to load a lexicon and predict one text; median of 5."""
    code = "import sklearn_emolex as e; e.KeywordSpottingClassifier({}).predict(['glad'])"
    with tempfile.TemporaryDirectory() as folder:
        lexicon, loads = _large_lexicon(), {"ready lexicon": "e.datasets.load_lexicon()"}
        for suffix in ("npz", "json"):
            lexicon.save(path := str(Path(folder) / f"a.{suffix}"))
            loads[f"a million terms, .{suffix}"] = f"e.Lexicon.load({path!r})"
        rows = {}
        for name, load in loads.items():
            command = [sys.executable, "-c", code.format(load)]
            times = [common.timed(subprocess.check_call, command) for _ in range(5)]
            rows[name] = {"s": median(times)}
    common.show(rows, 2)


def formats(options):
    """Each format, for the default lexicon of goemotions_ekman."""
    data = common.read(options, "goemotions_ekman", "train")
    lexicon = lib.DiscriminativeLexiconLearner().fit(*data).lexicon_
    print(f"{len(lexicon):,} terms and {len(lexicon.backoff.fragments):,} fragments")
    rows = {}
    with tempfile.TemporaryDirectory() as folder:
        for suffix in ("npz", "json", "csv", "xlsx"):
            path = Path(folder) / f"a.{suffix}"
            rows[suffix] = {
                "save (s)": common.timed(lexicon.save, path),
                "load (s)": common.timed(lib.Lexicon.load, path),
                "MB": path.stat().st_size / 1e6,
            }
    common.show(rows, 2)


if __name__ == "__main__":
    common.run(__doc__, [large, formats])
