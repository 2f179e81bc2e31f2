"""Word lists that are no tables: LIWC's, quanteda's, JSON, and WordNet-Affect's folder."""

import re
import warnings
from pathlib import Path
from typing import Any

from sklearn_emolex._extras import require
from sklearn_emolex.io._archives import parsing
from sklearn_emolex.io._cells import listing
from sklearn_emolex.io._delimited import open_text
from sklearn_emolex.io._drafts import replacing
from sklearn_emolex.io._word_lists import WordList, from_groups, which_are_emotions

Groups = dict[str, list[str]]  # each emotion's entries
# LIWC 2007 writes "(02 134)125/464" or "<of>131/125": a category if so, and another if not.
_CONDITION = re.compile(r"(\([\d ]+\)|<[^>]*>)\d+/?")
_SYNSET = re.compile(r"\w#\w*\d+")


def _lines(path: Path, encoding: str) -> list[tuple[int, str]]:
    """Return the number and the text of each line that is not blank."""
    with open_text(path, encoding) as file:
        return [(n, line.strip()) for n, line in enumerate(file, 1) if line.strip()]


def read_dic(path: Path, encoding: str) -> WordList:
    """Read a dictionary in LIWC's format."""
    lines = _lines(path, encoding)
    fences = [i for i, (_, line) in enumerate(lines) if line == "%"]
    if len(fences) < 2:
        raise ValueError("a .dic file must list its categories between two lines of %.")
    names: dict[int, str] = {}
    for number, line in lines[fences[0] + 1 : fences[1]]:
        match = re.fullmatch(r"(\d+)\s+([^\t]+).*", line)
        if not match or int(match[1]) in names:
            raise ValueError(f"row {number} must be a new number and a name: {line!r:.60}")
        names[int(match[1])] = match[2].strip()
    groups: Groups = {name: [] for name in names.values()}
    conditional = []
    for number, line in lines[fences[1] + 1 :]:
        entry, codes = _dic_entry(plain := _CONDITION.sub("", line))
        if plain != line:
            conditional.append(entry)
        for code in codes:
            if not code.isdecimal() or int(code) not in names:
                raise ValueError(f"row {number}: {code!r:.40} is not a category's number.")
            groups[names[int(code)]].append(entry)
        if not codes and plain == line:
            raise ValueError(f"row {number}: {entry!r:.40} has no category.")
    if conditional:
        warnings.warn(
            f"The categories of {listing(conditional)} depend on the words around them. "
            "Only those that hold otherwise were read.",
            stacklevel=5,
        )
    return from_groups(groups)


def _dic_entry(line: str) -> tuple[str, list[str]]:
    """Split off the categories: after the first tab, or else the numbers at the end."""
    if "\t" in line:
        entry, codes = line.split("\t", 1)
        return entry.strip(), codes.split()
    words = line.split()
    length = len(words)
    while length > 1 and words[length - 1].isdecimal():
        length -= 1
    return " ".join(words[:length]), words[length:]


def write_dic(path: Path, groups: Groups) -> None:
    """Write a dictionary in LIWC's format."""
    codes: dict[str, list[str]] = {}
    lines = ["%"]
    for code, (name, entries) in enumerate(groups.items(), 1):
        lines.append(f"{code}\t{' '.join(name.split())}")
        for entry in entries:
            codes.setdefault(entry, []).append(str(code))
    lines += ["%", *("\t".join([entry, *codes[entry]]) for entry in sorted(codes))]
    with replacing(path) as draft:
        draft.write_text("\n".join(lines) + "\n", "utf-8")


def read_yaml(path: Path, encoding: str) -> WordList:
    """Read a dictionary in quanteda's format. Nested keys are joined with dots."""
    yaml = require("yaml", "files")
    with open_text(path, encoding) as file:
        text = file.read()
    with parsing("YAML"):
        # Nodes keep "no" and "007" as text, and both lists of a key that stands twice.
        root = yaml.compose(text, getattr(yaml, "CBaseLoader", yaml.BaseLoader))
    groups: Groups = {}
    seen = set()
    pending: list[tuple[str, Any]] = [("", root)] if root else []
    while pending:
        key, node = pending.pop()
        row = node.start_mark.line + 1
        if id(node) in seen:  # a few aliases can stand for billions of words
            raise ValueError(
                f"row {row} is repeated through an alias. Write its words out."
            )
        seen.add(id(node))
        if node.id == "mapping":
            prefix = f"{key}." if key else ""
            pending += [(f"{prefix}{k.value}", value) for k, value in node.value[::-1]]
        elif not key:
            raise ValueError(f"row {row}: expected emotions, each with a list of words.")
        elif node.id == "sequence":
            pending += [(key, item) for item in node.value[::-1]]
            if not node.value:
                groups.setdefault(key, [])
        else:
            groups.setdefault(key, []).extend(filter(None, [node.value.strip()]))
    return from_groups(groups)


def write_yaml(path: Path, groups: Groups) -> None:
    """Write a dictionary in quanteda's format."""
    yaml = require("yaml", "files")
    # All is quoted, since R would read y and n as truths.
    text = yaml.safe_dump(groups, allow_unicode=True, sort_keys=False, default_style="'")
    with replacing(path) as draft:
        draft.write_text(text, "utf-8")


def from_json(mapping: Any) -> WordList:
    """Read ``{emotion: [words]}``, or ``{word: [emotions]}`` where it plainly is that."""
    lists: list[Any] = list(mapping.values()) if isinstance(mapping, dict) else [None]
    if not all(type(each) is list and set(map(type, each)) <= {str} for each in lists):
        raise ValueError(
            'it is not a saved lexicon, nor lists of words such as {"anger": ["mad"]}. For '
            "a mapping of weights, use Lexicon.from_dict."
        )
    keys = [key for key, items in mapping.items() for _ in items]
    items = [item for each in lists for item in each]
    if not items or which_are_emotions(items, keys) != 0:
        return from_groups(mapping)
    groups: Groups = {}
    for word, emotion in zip(keys, items, strict=True):
        groups.setdefault(emotion, []).append(word)
    return from_groups(groups)


def read_folder(path: Path, encoding: str) -> WordList:
    """Read a file per emotion, whose lines hold words and may start with a synset's id."""
    groups: Groups = {}
    for file in sorted(path.iterdir()):
        name = file.stem.lower()
        if file.suffix.lower() == ".txt" and not name.startswith((".", "readme", "licen")):
            words = [word for _, line in _lines(file, encoding) for word in line.split()]
            words = [word.strip(",").replace("_", " ") for word in words]
            groups[file.stem] = [w for w in words if w.strip() and not _SYNSET.fullmatch(w)]
    if not groups:
        raise ValueError("found no files such as anger.txt, with words on each line.")
    return from_groups(groups)
