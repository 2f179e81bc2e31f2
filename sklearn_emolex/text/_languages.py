"""Language codes, and each language's rules, which are data."""

import tomllib
from functools import cache
from importlib.resources import files
from typing import Any

_CODES = """
aa ab ae af ak am an ar as av ay az ba be bg bh bi bm bn bo br bs ca ce ch co cr cs cu cv
cy da de dv dz ee el en eo es et eu fa ff fi fj fo fr fy ga gd gl gn gu gv ha he hi ho hr
ht hu hy hz ia id ie ig ii ik io is it iu ja jv ka kg ki kj kk kl km kn ko kr ks ku kv kw
ky la lb lg li ln lo lt lu lv mg mh mi mk ml mn mr ms mt my na nd ne ng nl no nr nv ny oc
oj om or os pa pi pl ps pt qu rm rn ro ru rw sa sc sd se sg si sk sl sm sn so sq sr ss st
su sv sw ta te tg th ti tk tl tn to tr ts tt tw ty ug uk ur uz ve vi vo wa wo xh yi yo za
zh zu nn
"""
_OTHER_CODES = {"nb": "no", "iw": "he", "in": "id", "ji": "yi", "jw": "jv", "mo": "ro"}


def language_code(language: Any) -> str | None:
    """Check an ISO 639-1 code, and return the one that we use for its language."""
    if language is None:
        return None
    code = language.lower() if isinstance(language, str) else ""
    code = _OTHER_CODES.get(code, code)
    if code not in _CODES.split():
        raise ValueError(
            f'language must be an ISO 639-1 code such as "en" or "es", or None; '
            f"{language!r} names no language."
        )
    return code


@cache
def all_rules() -> dict[str, dict[str, Any]]:
    """Return the tables of ``languages.toml``, which describes their keys."""
    return tomllib.loads((files(__package__) / "data/languages.toml").read_text("utf-8"))


def rules(language: str | None) -> dict[str, Any]:
    """Return a language's rules; there may be none."""
    own = all_rules().get(language or "", {})
    return all_rules()[own["like"]] if "like" in own else own
