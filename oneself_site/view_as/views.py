"""Each tab calls the operation that the viewer would call, with the viewer's own `Access`, and leaves no receipt."""

from typing import Any

from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.errors import NotFound
from agent_api.table import OPERATIONS
from contexts.core.access import Access
from contexts.features.fetch import fetch
from contexts.search.embedding import embed_query
from contexts.web.decorators import owner_view
from oneself_site.view_as.viewers import viewers_of

TABS = {
    "who_am_i": gettext_lazy("First impression"),
    "list_pages": gettext_lazy("Pages"),
    "recall": gettext_lazy("Facts"),
    "search_notes": gettext_lazy("Journal"),
    "search": gettext_lazy("Search"),
}


@owner_view
def view_as(request: HttpRequest, access: Access) -> HttpResponseBase:
    viewers = viewers_of(access)
    viewer = next((one for one in viewers if one.id == (request.GET.get("as") or viewers[0].id)), None)
    tab = request.GET.get("tab", "who_am_i")
    if viewer is None or tab not in TABS:
        raise NotFound(_("There is no such connection."))
    context: dict[str, Any] = {"viewers": viewers, "viewer": viewer, "tabs": TABS, "tab": tab}
    if "id" in request.GET:
        try:
            context["fetched"] = fetch(viewer.access, id=request.GET["id"])
        except NotFound:
            context["is_hidden"] = True
    elif (arguments := _arguments(request, tab)) is not None:
        answer = OPERATIONS[tab].function(viewer.access, **arguments)
        context |= {"answer": answer, "next_cursor": getattr(answer, "next_cursor", None)}
    return render(request, "view_as/view_as.html", context)


def _arguments(request: HttpRequest, tab: str) -> dict[str, Any] | None:
    if tab == "who_am_i":
        return {}
    paging = {"cursor": request.GET.get("cursor"), "limit": 30}
    if tab != "search":
        return paging
    query = request.GET.get("q", "").strip()
    return {"query": query, "vector": embed_query(query), **paging} if query else None
