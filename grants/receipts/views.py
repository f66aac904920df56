from django import forms
from django.conf import settings
from django.http import HttpRequest, HttpResponseBase, StreamingHttpResponse
from django.shortcuts import get_object_or_404, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.errors import Invalid
from accounts.models import Actor
from accounts.pagination import paginate
from contexts.changes.display import name_identities, name_items
from contexts.changes.selectors.activity import other_actors
from contexts.core.access import Access
from contexts.web.changes.forms import AgentFilter, within_calendar
from contexts.web.decorators import owner_view
from grants.receipts.selectors import disclosures, find_receipts, readers_of, with_item_names
from grants.receipts.spreadsheet import stream_csv

MOST_READERS = 50

_DAY = forms.DateInput({"type": "date"})


class ReceiptFilter(AgentFilter):
    item = forms.CharField(label=gettext_lazy("Item"), required=False)
    operation = forms.CharField(label=gettext_lazy("Operation"), required=False)
    first_day = forms.DateField(
        label=gettext_lazy("First day"), required=False, widget=_DAY, validators=[within_calendar]
    )
    last_day = forms.DateField(
        label=gettext_lazy("Last day"), required=False, widget=_DAY, validators=[within_calendar]
    )


@owner_view
def listing(request: HttpRequest, access: Access) -> HttpResponseBase:
    form = _filter(request, access)
    context = {"form": form, "days": settings.ONESELF_RECEIPT_DAYS}
    if not form.is_valid():
        return render(request, "receipts/list.html", context, status=400)
    receipts, item = find_receipts(access, **form.cleaned_data), form.cleaned_data["item"]
    paged = paginate(request, receipts.defer("seen"))
    context |= {
        "paged": paged,
        "rows": with_item_names(access, paged),
        "subject": item and name_items(access, [item])[item],
        "readers": item and readers_of(receipts)[:MOST_READERS],
    }
    return render(request, "receipts/list.html", context)


@owner_view
def receipt(request: HttpRequest, access: Access, number: int) -> HttpResponseBase:
    found = get_object_or_404(find_receipts(access), pk=number)
    paged = paginate(request, list(disclosures(access, [found])))
    names = name_identities(access, {disclosure.identity: disclosure.item for disclosure in paged})
    rows = [(disclosure, names[disclosure.identity], disclosure.id.partition("#")[2]) for disclosure in paged]
    return render(request, "receipts/receipt.html", {"receipt": found, "paged": paged, "rows": rows})


@owner_view
def export(request: HttpRequest, access: Access) -> HttpResponseBase:
    form = _filter(request, access)
    if not form.is_valid():
        raise Invalid(_("These filters are not valid. Set them again on the Receipts page."))
    return StreamingHttpResponse(
        stream_csv(access, find_receipts(access, **form.cleaned_data)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="receipts.csv"'},
    )


def _filter(request: HttpRequest, access: Access) -> ReceiptFilter:
    return ReceiptFilter(request.GET, actors=other_actors(access).filter(kind=Actor.Kind.GRANT))
