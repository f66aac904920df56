"""The console's `AdminSite`. Signing in goes through allauth, so that second factors and rate limits hold here too."""

from collections.abc import Callable
from functools import wraps
from typing import Any, cast

from django.contrib import admin, messages
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import URLPattern, URLResolver, include, path, reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.cache import never_cache
from django.views.generic import RedirectView

from accounts.errors import Refusal
from contexts.core.arguments import require_storable
from contexts.web.decorators import redirect_back
from publicsite.moderation.console.overview import overview
from publicsite.moderation.console.section import Section
from publicsite.moderation.roles import is_moderator


class Console(admin.AdminSite):
    @property
    def sections(self) -> list[Section]:
        return cast(list[Section], list(self._registry.values()))

    def has_permission(self, request: HttpRequest) -> bool:
        return request.user.is_authenticated and is_moderator(request.user)

    def get_urls(self) -> list[URLResolver | URLPattern]:
        """Leaves out Django's admin views, which change passwords and look up objects of any model."""
        return [
            path("", self.admin_view(self.index), name="index"),
            path("login/", never_cache(self.login), name="login"),
            path("logout/", RedirectView.as_view(pattern_name="account_logout"), name="logout"),
            *(path(f"{section.slug}/", include(section.urls)) for section in self.sections),
        ]

    def admin_view(self, view: Callable[..., Any], cacheable: bool = False) -> Any:
        @wraps(view)
        def showing_refusals(request: HttpRequest, **arguments: Any) -> Any:
            try:
                for name, value in [*arguments.items(), *request.GET.items()]:
                    require_storable(str(value), name=name)
                return view(request, **arguments)
            except Refusal as refusal:
                if request.method == "POST":
                    messages.error(request, refusal.message)
                    return redirect_back(request)
                return render(request, "error.html", {"message": refusal.message}, status=refusal.status)

        return super().admin_view(showing_refusals, cacheable)

    def login(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> HttpResponse:
        wanted = request.GET.get("next", "")
        if not (wanted.startswith("/") and url_has_allowed_host_and_scheme(wanted, None)):
            wanted = reverse("admin:index")
        if not request.user.is_authenticated:
            return redirect_to_login(wanted)
        if self.has_permission(request):
            return redirect(wanted)
        return render(request, "error.html", {"message": _("The console is for this site’s moderators.")}, status=403)

    def index(self, request: HttpRequest, extra_context: dict[str, Any] | None = None) -> Any:
        return render(request, "moderation/console/overview.html", self.each_context(request) | overview())

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        """What `components/sidebar.html` takes."""
        home = reverse("admin:index")
        links: list[dict[str, Any]] = [{"url": home, "icon": "home", "label": _("Overview")}]
        links += [
            {"url": section.url, "icon": section.icon, "label": section.title, "count": section.waiting()}
            for section in self.sections
        ]
        leave = {"url": reverse("home"), "icon": "left", "label": _("Back to my OneSelf")}
        current = max((link["url"] for link in links if request.path.startswith(link["url"])), key=len)
        return {"sections": [(_("Moderation"), links), ("", [leave])], "current_url": current}
