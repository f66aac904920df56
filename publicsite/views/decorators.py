"""What every page for a visitor or the reader of a link has in common."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.views.decorators.http import require_safe

from accounts.errors import Invalid, NotFound, Refusal

View = Callable[..., HttpResponse]

NOT_INDEXED = {"X-Robots-Tag": "noindex, nofollow, noarchive"}


def guest_view(view: View) -> View:
    """Forbids caching, so that hiding something takes effect on the next request."""

    @require_safe
    @wraps(view)
    def wrapped(request: HttpRequest, **path: Any) -> HttpResponse:
        try:
            response = view(request, **path)
        except (NotFound, Invalid):
            response = render(request, "404.html", status=NotFound.status)
        except Refusal as refusal:
            response = render(request, "error.html", {"message": refusal.message}, status=refusal.status)
            with_headers(response, refusal.headers)
        add_never_cache_headers(response)
        # The address of a share link contains its token.
        response["Referrer-Policy"] = "no-referrer"
        return response

    return wrapped


def with_headers(response: HttpResponse, headers: dict[str, str]) -> HttpResponse:
    for name, value in headers.items():
        response[name] = value
    return response
