"""OAuth clients, with how many connections each has but not whose."""

from django.db.models import Count, Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import URLPattern
from django.utils.translation import gettext_lazy as _
from django.utils.translation import pgettext_lazy

from grants.oauth.models import Client
from publicsite.moderation.console.forms import BlockForm
from publicsite.moderation.console.section import Section, Tab, moderator_of
from publicsite.moderation.services.administration import set_blocked


class Clients(Section):
    slug, title, icon = "clients", _("OAuth clients"), "plug"
    search_fields = ["name", "client_id", "redirect_uris"]
    search_help_text = _("Name, id or redirect address")
    tabs = [
        Tab("used", _("Most used"), Q(), "-connected"),
        Tab("new", pgettext_lazy("moderation", "Newest"), Q(), "-pk"),
        Tab("blocked", pgettext_lazy("moderation", "Blocked"), ~Q(blocked_at=None), "-blocked_at"),
    ]

    def get_queryset(self, request: HttpRequest) -> QuerySet[Client]:
        active = Q(connections__grant__revoked_at=None, connections__ended_at=None)
        return Client.objects.annotate(connected=Count("connections", filter=active))

    def get_urls(self) -> list[URLPattern]:
        return [*super().get_urls(), self.route("<int:number>/", self.client, name="client")]

    def client(self, request: HttpRequest, *, number: int) -> HttpResponse:
        client: Client = self.require(request, pk=number)
        form = BlockForm(request.POST if request.method == "POST" else None, initial={"blocked": not client.blocked_at})
        if form.is_valid():
            set_blocked(moderator_of(request), client, **form.cleaned_data)
            return redirect("admin:client", number)
        return self.show(request, "moderation/console/client.html", {"client": client, "form": form})
