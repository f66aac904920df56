"""One part of the console: a list with tabs and a search, and the views that go with it."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, ClassVar, NamedTuple, cast

from django.contrib import admin
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.urls import URLPattern, path, reverse

from accounts.models import User
from accounts.pagination import paginate

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    _ModelAdmin = admin.ModelAdmin[Any]
else:
    _ModelAdmin = admin.ModelAdmin

MOST_SEARCHED = 200


class Tab(NamedTuple):
    name: str
    label: "StrOrPromise"
    rows: Q
    order: str


class Section(_ModelAdmin):
    """A read-only list. Django's query-string filters are off, because they could probe any column."""

    slug: ClassVar[str]
    title: ClassVar["StrOrPromise"]
    icon: ClassVar[str]
    # The first tab is the default.
    tabs: ClassVar[list[Tab]] = []

    @property
    def url(self) -> str:
        return reverse(f"admin:{self.slug}")

    def waiting(self) -> int:
        """How many of its rows need a moderator."""
        return 0

    def get_urls(self) -> list[URLPattern]:
        return [self.route("", self.changelist_view, name=self.slug)]

    def route(self, pattern: str, view: Callable[..., Any], *, name: str) -> URLPattern:
        return path(pattern, self.admin_site.admin_view(view), name=name)

    def changelist_view(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        query = request.GET.get("q", "").strip()[:MOST_SEARCHED]
        rows, _may_repeat = self.get_search_results(request, self.get_queryset(request), query)
        tab = next((tab for tab in self.tabs if tab.name == request.GET.get("show")), next(iter(self.tabs), None))
        if tab:
            rows = rows.filter(tab.rows).order_by(tab.order, "pk")
        context = {"paged": paginate(request, rows), "query": query, "tab": tab, **(extra_context or {})}
        return self.show(request, f"moderation/console/{self.slug}.html", context)

    def show(self, request: HttpRequest, template: str, context: dict[str, Any]) -> HttpResponse:
        return render(request, template, {**self.admin_site.each_context(request), "section": self, **context})

    def require(self, request: HttpRequest, **lookup: Any) -> Any:
        return get_object_or_404(self.get_queryset(request), **lookup)


def moderator_of(request: HttpRequest) -> User:
    return cast(User, request.user)
