"""The manual's pages, and the parts of them that can be checked."""

import re
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[2]
PAGES = sorted([*CHECKOUT.glob("*.md"), *CHECKOUT.glob("docs/*.md")])
_FENCED = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)


def text_of(name):
    return (CHECKOUT / name).read_text(encoding="utf-8")


def examples_in(name, language):
    return [body for tag, body in _FENCED.findall(text_of(name)) if tag == language]


def prose_of(name):
    return _FENCED.sub("", text_of(name))
