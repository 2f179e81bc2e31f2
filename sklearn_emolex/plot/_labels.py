"""Drawing users' text as it is: never as maths, and never as empty boxes."""

import unicodedata
from collections.abc import Iterable
from functools import cache
from typing import Any

from sklearn_emolex._extras import require

_SHAPING = {0x200D, 0xFE0F, *range(0x1F3FB, 0x1F400), *range(0xE0020, 0xE0080)}


@cache
def _characters(path: str) -> frozenset[int]:
    # Colour fonts cannot be drawn, and the last resort font draws the boxes.
    font = require("matplotlib.font_manager", "plot").get_font(path)
    unusable = any(word in font.family_name for word in ("Color", "Last Resort"))
    return frozenset(() if unusable else font.get_charmap())


@cache
def _family_with(code: int) -> str | None:
    manager = require("matplotlib.font_manager", "plot")
    fonts = manager.fontManager.ttflist
    regular = (
        f for f in fonts if (f.weight, f.style, f.stretch) == (400, "normal", "normal")
    )
    for name in sorted({font.name for font in regular}):
        if code in _characters(manager.findfont(manager.FontProperties(family=[name]))):
            return str(name)
    return None


def shorten(text: Any, longest: int) -> str:
    """Return a name on one line, cut to a length that leaves room for the figure."""
    line = " ".join(str(text).removesuffix(" 00:00:00").split())
    return line if len(line) <= longest else f"{line[: longest - 1]}…"


def in_sentence(name: Any, longest: int = 30) -> str:
    """Return a name to set among our own words.

    Without the marks, a line that starts in Arabic runs from the right, and "A minus B"
    looks like "B minus A".
    """
    name = shorten(name, longest)
    leftwards = any(unicodedata.bidirectional(c) in ("R", "AL") for c in name)
    return f"\N{LEFT-TO-RIGHT MARK}{name}\N{LEFT-TO-RIGHT MARK}" if leftwards else str(name)


def drawable(texts: Iterable[Any], longest: int = 40) -> tuple[list[str], dict[str, Any]]:
    """Return labels and their text properties. What no font has is spelled by name."""
    # Text that stays text in an SVG file is drawn by the reader's browser and its fonts.
    by_browser = require("matplotlib", "plot").rcParams["svg.fonttype"] == "none"
    manager = require("matplotlib.font_manager", "plot")
    default = manager.FontProperties()
    known = _characters(manager.findfont(default))
    families = dict.fromkeys(default.get_family())

    def spell(character: str) -> str:
        if by_browser and unicodedata.category(character) not in ("Cc", "Cs", "Cn"):
            return character
        if ord(character) in _SHAPING:
            return ""
        if ord(character) in known:
            return character
        if family := _family_with(ord(character)):
            families[family] = None
            return character
        return f"[{unicodedata.name(character, f'U+{ord(character):X}').lower()}]"

    spelled = ("".join(map(spell, shorten(text, longest))) for text in texts)
    labels = [shorten(label, longest + 20) for label in spelled]
    return labels, {"fontfamily": list(families), "parse_math": False}
