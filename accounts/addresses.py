"""Absolute URLs. They come from `ONESELF_ORIGIN`, never from a request's Host header."""

from functools import cache
from urllib.parse import quote

from django.conf import settings
from django.urls import reverse

_STAND_IN = "stand-in"


def absolute(path: str) -> str:
    return f"{settings.ONESELF_ORIGIN}{path}"


def path_to(view: str, argument: str | None = None) -> str:
    """`reverse` for a route with at most one argument, quick enough for each request or each result of a search."""
    if argument is None:
        return _reversed(view)
    return _reversed(view, _STAND_IN).replace(_STAND_IN, quote(argument, safe=""))


@cache
def _reversed(view: str, *arguments: str) -> str:
    return reverse(view, args=arguments)
