"""A reader for the user's own copy of SemEval-2007 Task 14."""

import html
import os
import re
from pathlib import Path
from typing import Any

import numpy as np

from sklearn_emolex._options import check_option
from sklearn_emolex.datasets._bundled import dataset

_EMOTIONS = ("anger", "disgust", "fear", "joy", "sadness", "surprise")
# The published files hold bare ampersands, which an XML parser refuses.
_INSTANCE = re.compile(r'<instance id="(\d+)">([^<]*)</instance>')


def load_semeval2007(
    folder: str | os.PathLike[str], subset: str = "test", *, return_X_y: bool = False
) -> Any:
    """Read the headlines of SemEval-2007 Task 14 (Strapparava and Mihalcea, 2007).

    Parameters
    ----------
    folder : path-like
        It holds, at any depth, files such as ``affectivetext_test.xml`` and
        ``affectivetext_test.emotions.gold``.
    subset : {"test", "trial"}, default="test"
        The 1,000 test headlines, or the 250 trial ones.
    return_X_y : bool, default=False
        Whether to return ``(data, target)``.

    Returns
    -------
    Bunch
        The texts as ``data``, ratings from 0 to 100 as ``target``, ``target_names`` and
        ``DESCR``.
    """
    check_option(subset, "subset", ("test", "trial"))
    xml = _find(folder, f"affectivetext_{subset}.xml")
    gold = _find(folder, f"affectivetext_{subset}.emotions.gold")
    texts = dict(_INSTANCE.findall(xml.read_text("utf-8")))
    ratings = {}
    for number, line in enumerate(gold.read_text("utf-8-sig").splitlines(), 1):
        if cells := line.split():
            if len(cells) != 7 or not all(map(str.isdigit, cells)):
                raise ValueError(f"{gold}, line {number}: expected an id and six ratings.")
            ratings[cells[0]] = list(map(int, cells[1:]))
    if unmatched := sorted(texts.keys() ^ ratings.keys()):
        raise ValueError(f"The ids {unmatched[:5]} are in only one of {xml} and {gold}.")
    target = np.array([ratings[key] for key in texts])
    about = "SemEval-2007 Task 14, by Strapparava and Mihalcea (2007)."
    headlines = [html.unescape(text).strip() for text in texts.values()]
    return dataset(headlines, target, _EMOTIONS, about, return_X_y)


def _find(folder: str | os.PathLike[str], name: str) -> Path:
    paths = sorted(Path(folder).rglob(name))
    if not paths:
        raise FileNotFoundError(f"There is no {name} in or under {folder}.")
    return paths[0]
