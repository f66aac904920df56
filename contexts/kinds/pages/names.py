"""A page's name: its source and its slug."""

from contexts.core.arguments import Arguments
from contexts.core.names import clean_name


class PageName(Arguments):
    source: str
    slug: str


def page_id(source: str, slug: str) -> str:
    return f"{clean_name(source)}/{clean_name(slug)}"
