"""What a notebook shows. Every piece of users' text passes through ``escape``."""

from collections import defaultdict
from html import escape
from itertools import pairwise
from typing import Any

# Notebooks would otherwise typeset text between dollar signs.
_BOX = '<div class="tex2jax_ignore mathjax_ignore" style="overflow-x:auto">{}</div>'
_LONGEST_TEXT = 20_000  # characters; shading a whole book would stall the notebook


def _table(rows: list[list[str]], n_left: int) -> str:
    lines = []
    for number, row in enumerate(rows):
        tag = "td" if number else "th"
        cells = (
            f'<{tag} style="padding:.15em .6em;'
            f'text-align:{"left" if i < n_left else "right"}">'
            f"<bdi>{escape(cell)}</bdi></{tag}>"
            for i, cell in enumerate(row)
        )
        lines.append(f"<tr>{''.join(cells)}</tr>")
    return f"<table>{''.join(lines)}</table>"


def lexicon_html(size: int, top_terms: dict[Any, list[str]]) -> str:
    """Return a table with each emotion's top terms on a row."""
    rows = [["emotion", "top terms"]]
    rows += [[str(emotion), " · ".join(terms)] for emotion, terms in top_terms.items()]
    return _BOX.format(f"<p>A lexicon of {size:,} terms</p>{_table(rows, 2)}")


def explanation_html(
    explanation: Any, table: list[list[str]], note: str, *, table_first: bool
) -> str:
    """Return the text, shaded by what each part adds to the top emotion, and the table."""
    scores, label = explanation.scores, explanation.label
    several = isinstance(label, list)
    top = max(scores, key=scores.__getitem__) if several or label not in scores else label
    shown = ", ".join(map(str, label)) if several else str(label)
    verdict = f"Predicted: <b>{escape(shown) or 'no label'}</b>. " * (label is not None)
    key = f"Orange speaks for {escape(str(top))}, and blue against."
    if len(explanation.text) > _LONGEST_TEXT:
        key += f" These are the first {_LONGEST_TEXT:,} characters."
    text = (
        '<p dir="auto" style="white-space:pre-wrap;font-size:1.15em;max-height:20em;'
        f'overflow-y:auto">{_shaded(explanation, top)}</p>'
    )
    numbers = f"{_table(table, 2)}<p>{escape(note)}</p>"
    if table_first:
        return _BOX.format(f"<p>{verdict}</p>{numbers}<p>{key}</p>{text}")
    return _BOX.format(f"{text}<p>{verdict}{key}</p>{numbers}")


def _shaded(explanation: Any, emotion: Any) -> str:
    text = explanation.text[:_LONGEST_TEXT]
    changes: defaultdict[int, float] = defaultdict(float, {0: 0.0, len(text): 0.0})
    for match in explanation.matches:
        if match.end <= len(text):
            changes[match.start] += match.weights[emotion]
            changes[match.end] -= match.weights[emotion]
    pieces, level = [], 0.0
    for start, end in pairwise(sorted(changes)):
        level += changes[start]
        pieces.append((escape(text[start:end]), round(level, 9)))
    strongest = max((abs(level) for _, level in pieces), default=0.0)
    return "".join(
        f'<mark title="{level:+.3f}" style="color:inherit;background:rgba('
        f"{'245,150,0' if level > 0 else '40,120,240'},"
        f'{0.08 + 0.62 * abs(level) / strongest:.2f})">{piece}</mark>'
        if level
        else piece
        for piece, level in pieces
    )
