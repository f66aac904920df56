"""Finds an uploaded page's inline scripts, and warns of what its content security policy will block.

Patterns and not a parser, so that time stays linear in hostile text. A miss is safe: that script does not run.
"""

import base64
import hashlib
import html
import re
from collections.abc import Iterator
from itertools import islice

from django.utils.translation import gettext as _

# Each is a hash in a header, and proxies refuse long headers.
MOST_INLINE_SCRIPTS = 30
_MOST_ATTRIBUTES = 40

_PART = re.compile(
    r"<!--.*?(?:-->|\Z)"
    r"|<script\b(?P<script>[^<>]*+)>(?P<code>.*?)(?:</script|\Z)"
    r"|<(?P<tag>[a-z][a-z0-9-]*+)(?P<attributes>(?:\"[^\"]*+\"|'[^']*+'|[^<>\"']++)*+)",
    re.DOTALL | re.IGNORECASE,
)
_ATTRIBUTE = re.compile(r"""([\w:-]++)(?:\s*+=\s*+(?:"([^"]*+)"|'([^']*+)'|(\S++)))?""")
_ELSEWHERE = re.compile(r"(?:https?:)?//", re.IGNORECASE)
_LOADED_LINKS = {"stylesheet", "modulepreload", "preload"}


def is_page(path: str) -> bool:
    return path.lower().endswith((".html", ".htm"))


def inspect_page(path: str, page: str) -> tuple[list[str], list[str]]:
    """The hashes of its inline scripts and handlers, and warnings about what will not work."""
    scripts: dict[str, None] = {}
    problems: dict[str, None] = {}
    # A browser changes line ends before it hashes.
    for part in _PART.finditer(re.sub(r"\r\n?", "\n", page)):
        attributes = _attributes(part["script"] or part["attributes"] or "")
        codes = [part["code"], *(value for name, value in attributes.items() if name.startswith("on"))]
        scripts |= dict.fromkeys(_hash(code) for code in codes if code)
        problems |= dict.fromkeys(_problems((part["tag"] or "script").lower(), attributes))
    if len(scripts) > MOST_INLINE_SCRIPTS:
        too_many = _("Only its first %(most)s inline scripts and handlers will run. Move them to a .js file.")
        problems[too_many % {"most": MOST_INLINE_SCRIPTS}] = None
    return list(scripts)[:MOST_INLINE_SCRIPTS], [f"{path}: {problem}" for problem in problems]


def _attributes(text: str) -> dict[str, str]:
    found = (attribute.groups("") for attribute in islice(_ATTRIBUTE.finditer(text), _MOST_ATTRIBUTES))
    return {name.lower(): html.unescape("".join(value)) for name, *value in found}


def _hash(code: str) -> str:
    return f"sha256-{base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()}"


def _problems(tag: str, attributes: dict[str, str]) -> Iterator[str]:
    is_loaded_link = tag == "link" and attributes.get("rel", "").lower() in _LOADED_LINKS
    loaded = attributes.get("href" if is_loaded_link else "src", "")
    linked = attributes.get("href", "") if tag == "a" else ""
    if tag in ("form", "iframe"):
        yield _("Forms and frames do not work in a site.")
    elif "/media/file_" in loaded:
        return
    elif _ELSEWHERE.match(loaded):
        yield _("It loads something from another host, which will be blocked. Put that file in the ZIP.")
    elif _ELSEWHERE.match(linked):
        if attributes.get("target") != "_blank":
            yield _('A link to another site opens only with target="_blank".')
    elif (loaded or linked).startswith("/"):
        yield _("An address that starts with / points outside the site. Make it relative.")
