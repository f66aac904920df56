"""One screenful of a list, for `components/pager.html`."""

from collections.abc import Sequence
from typing import Any, TypeVar

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest

T = TypeVar("T")


def paginate(request: HttpRequest, rows: "QuerySet[Any, T] | Sequence[T]", *, size: int = 50) -> "Page[T]":
    """The part that `?page=` names, or the nearest that exists. Two queries, both run now."""
    paged = Paginator(rows, size).get_page(request.GET.get("page"))
    # Read while the caller's scope is open: outside it, an owned table is empty.
    paged.object_list = list(paged.object_list)
    return paged
