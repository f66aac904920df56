"""A page's name: its source and its slug."""

from collections.abc import Container
from itertools import count

from accounts.models import User
from contexts.core.arguments import Arguments
from contexts.core.names import clean_name
from contexts.kinds.pages.models import Page


class PageName(Arguments):
    source: str
    slug: str


def page_id(source: str, slug: str) -> str:
    return f"{clean_name(source)}/{clean_name(slug)}"


def free_name(owner: User, item: str, *, taken: Container[str] = ()) -> str:
    """The name itself or, if a page has it, the first free one with a number."""
    source, _slash, slug = item.partition("/")
    names = (item if number == 1 else f"{source}/{slug[:48]}-{number}" for number in count(1))
    pages = Page.objects.filter(owner=owner)
    return next(name for name in names if name not in taken and not pages.filter(public_id=name).exists())
