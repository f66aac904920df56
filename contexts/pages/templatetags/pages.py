import re

from django import template

from contexts.pages.review import is_due

register = template.Library()
register.filter(is_due)

_LINK = re.compile(r"!?\[\[?(?:[^\[\]|]*\|)?([^\[\]]*)\]\]?(?:\([^()]*\))?")
_MARKS = re.compile(r"^\s*(?:[-*+>]|\d+\.)\s+|\*\*|[`|]", re.MULTILINE)


@register.filter
def without_markup(markdown: str) -> str:
    """Good enough for a one-line glimpse of a page, and far cheaper than rendering fifty of them."""
    return " ".join(_MARKS.sub("", _LINK.sub(r"\1", markdown)).split())
