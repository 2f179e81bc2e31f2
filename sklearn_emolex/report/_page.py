"""The pieces of a page. Every piece of users' text passes through ``escape``."""

import base64
import io
import warnings
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Any

from sklearn_emolex._extras import require

# The policy forbids scripts and any request, whatever the page holds.
_HEAD = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
 content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
body { font: 16px/1.5 system-ui, sans-serif; color: #222; background: #fff;
  max-width: 62em; margin: 2em auto; padding: 0 1em; overflow-wrap: break-word }
p, li { max-width: 46em }
h2 { margin-top: 2em; border-bottom: 1px solid #ddd }
h3 { margin-bottom: .3em }
nav a { margin-right: 1em; white-space: nowrap }
a, summary { color: #2a6fbb; cursor: pointer }
img { display: block; max-width: 100%; margin: 1em 0 }
details { margin: .5em 0 }
mark { background: #fbdcb8 }
.caution { background: #fff4e0; border-left: 4px solid #d9730d; padding: .6em 1em }
.table { overflow-x: auto }
table { border-collapse: collapse; font-size: .9em; font-variant-numeric: tabular-nums }
th, td { padding: .2em .7em; text-align: start; vertical-align: top }
th { border-bottom: 1px solid #888 }
tr:nth-child(even) { background: #f5f5f5 }
.number { text-align: right; white-space: nowrap }
</style>"""
_MOST_ROWS = 2000  # a longer table is for a spreadsheet, and slows a browser


class Html(str):
    """Markup that is safe as it stands."""


def text(value: Any) -> Html:
    """Return a value as markup that shows it, in its own direction of writing."""
    if isinstance(value, Html):
        return value
    return Html(f"<bdi>{escape(str(value).removesuffix(' 00:00:00'))}</bdi>")


def tag(name: str, *parts: Any, attributes: str = "") -> Html:
    """Return an element. Parts that are not :class:`Html` are escaped."""
    inner = "".join(part if isinstance(part, Html) else escape(str(part)) for part in parts)
    opening = f"{name} {attributes}" if attributes else name
    return Html(f"<{opening}>{inner}</{name}>")


def caution(words: str) -> Html:
    """Return a paragraph that stands out."""
    return tag("p", words, attributes='class="caution"')


def folded(title: Any, *parts: Html) -> Html:
    """Return parts that show when the title is clicked."""
    return tag("details", tag("summary", text(title)), *parts)


def table(frame: Any, formats: Mapping[str, str]) -> Html:
    """Return the columns of a frame that ``formats`` names; "" marks one of text."""
    pandas = require("pandas", "pandas")
    shown = {name: form for name, form in formats.items() if name in frame}

    def cell(kind: str, value: Any, form: str) -> Html:
        if pandas.isna(value):
            return tag(kind)
        if isinstance(value, Html):  # a quote, which may run from the right
            return tag(kind, value, attributes='dir="auto"')
        if not form:
            return tag(kind, text(value))
        words = value if kind == "th" else format(value, form).replace("-", "−")
        return tag(kind, words, attributes='class="number"')

    def row(kind: str, values: Iterable[Any]) -> Html:
        pairs = zip(values, shown.values(), strict=True)
        return tag("tr", *(cell(kind, value, form) for value, form in pairs))

    head = row("th", (name.removeprefix("n_").replace("_", " ") for name in shown))
    body = [
        row("td", values) for values in frame[list(shown)][:_MOST_ROWS].itertuples(False)
    ]
    parts = [tag("table", head, *body)]
    if len(frame) > _MOST_ROWS:
        parts.append(
            tag("p", f"These are the first {_MOST_ROWS:,} of {len(frame):,} rows.")
        )
    return tag("div", *parts, attributes='class="table"')


@contextmanager
def drawing_for_a_browser() -> Iterator[None]:
    """Leave the figures' text to the browser, which has fonts that matplotlib lacks."""
    pyplot = require("matplotlib.pyplot", "plot")
    # With a fixed salt, the same data give the same file.
    settings = {"svg.fonttype": "none", "svg.hashsalt": "emolex"}
    with pyplot.ioff(), pyplot.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not")
        yield


def figure(display: Any, description: str) -> Html:
    """Return a display's figure as an image within the page, and close it."""
    drawing = io.BytesIO()
    display.figure_.savefig(drawing, format="svg", metadata={"Date": None})
    require("matplotlib.pyplot", "plot").close(display.figure_)
    encoded = base64.b64encode(drawing.getvalue()).decode()
    return Html(
        f'<img alt="{escape(description)}" src="data:image/svg+xml;base64,{encoded}">'
    )


def page(title: str, lead: list[Html], sections: Mapping[str, list[Html]]) -> str:
    """Return the document, with a link to each section that has content."""
    links, body = [], []
    for number, (heading, parts) in enumerate(sections.items()):
        if parts:
            links += [tag("a", heading, attributes=f'href="#s{number}"'), " "]
            body += [tag("h2", heading, attributes=f'id="s{number}"'), *parts]
    top = [tag("h1", text(title)), *lead, tag("nav", *links)]
    parts = [Html(_HEAD), tag("title", title), Html("</head>"), tag("body", *top, *body)]
    # Half of a surrogate pair, as in a cut emoji, cannot be saved.
    return "\n".join([*parts, "</html>\n"]).encode(errors="replace").decode()
