"""The one search box: the same search that agents get, over everything."""

import re
from functools import partial
from typing import Any

from django.conf import settings
from django.contrib.auth.decorators import login_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.utils.html import escape, format_html
from django.utils.safestring import SafeString, mark_safe

from contexts.core.access import Access
from contexts.core.kind import search_kinds
from contexts.core.vector import Vector
from contexts.kinds.pages.display import without_markup
from contexts.search.embedding import embed_query
from contexts.search.selectors import Found, search
from contexts.web.decorators import owner_view

MOST_MARKED_WORDS = 20


@login_required
def search_everything(request: HttpRequest) -> Any:
    # The model runs before the owner's transaction opens.
    vector = embed_query(request.GET.get("q", "")[: settings.ONESELF_TEXT_BYTES])
    return owner_view(partial(_results, vector=vector))(request)


def _results(request: HttpRequest, access: Access, *, vector: Vector | None) -> HttpResponse:
    query = request.GET.get("q", "").strip()
    kinds = search_kinds()
    kind = next((kind for kind in kinds if kind == request.GET.get("kind")), None)
    context: dict[str, Any] = {"site_query": query, "kinds": kinds, "kind": kind}
    if query:
        answer = search(access, query=query, kind=kind, cursor=request.GET.get("cursor"), vector=vector)
        context |= {
            "results": [(found, _path(found), _marked(_glimpse(found), query)) for found in answer.results],
            "next_cursor": answer.next_cursor,
            "notice": answer.notice,
        }
    return render(request, "pages/search.html", context)


def _path(found: Found) -> str:
    """Relative, so that it works under whichever name the site was opened."""
    record = found.id.partition("#")[2]
    return found.url.removeprefix(settings.ONESELF_ORIGIN) + (f"#{record}" if record else "")


def _glimpse(found: Found) -> str:
    return without_markup(found.snippet) if found.kind == "page" else found.snippet


def _marked(text: str, query: str) -> SafeString:
    words = sorted(re.findall(r"\w+", query)[:MOST_MARKED_WORDS], key=len, reverse=True)
    # A short Latin word is marked only whole. Chinese has no word boundaries to look for.
    patterns = [rf"\b{word}" + r"\b" * (len(word) < 4) if word.isascii() else word for word in words]
    pieces = re.split(f"({'|'.join(patterns)})", text, flags=re.IGNORECASE) if words else [text]
    marked = (format_html("<mark>{}</mark>", piece) if at % 2 else escape(piece) for at, piece in enumerate(pieces))
    return mark_safe("".join(marked))
