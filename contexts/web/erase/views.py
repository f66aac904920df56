from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.pagination import paginate
from accounts.reauthentication import recent_sign_in_required
from contexts.changes.diff import diff_of
from contexts.changes.display import name_identities, name_items
from contexts.changes.selectors.history import edits_of
from contexts.changes.selectors.suggestions import get_suggestion
from contexts.core.access import Access
from contexts.core.kind import no_such_item
from contexts.core.states import shortened
from contexts.features.erase import selectors
from contexts.features.erase.services.facts import erase_fact
from contexts.features.erase.services.items import erase_item, erase_suggestion
from contexts.kinds.pages.kind import PAGE
from contexts.web.decorators import owner_view

MOST_LISTED = 20


@recent_sign_in_required
@owner_view
def erase(request: HttpRequest, access: Access) -> HttpResponseBase:
    id = request.GET.get("id", "")
    if "#" in id:
        return _fact(request, access, id)
    return (_suggestion if id.startswith("sug_") and "/" not in id else _item)(request, access, id)


@owner_view
def removed(request: HttpRequest, access: Access) -> HttpResponseBase:
    """Everything whose words are left only in history or the trash."""
    words, page = request.GET.get("words", "").strip(), request.GET.get("page_id", "")
    paged = paginate(request, selectors.removed_facts(access, page=page, words=words))
    pages = dict(PAGE.with_identities(access.owner, {fact.page for fact in paged}).values_list("identity", "public_id"))
    context = {
        "paged": paged,
        "facts": [(fact, pages.get(fact.page, "")) for fact in paged],
        "items": [] if page else selectors.trashed_items(access, most=MOST_LISTED, words=words),
    }
    return render(request, "erasing/removed.html", context)


def _fact(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    value = request.GET.get("value", "")
    fact = selectors.find_fact(access, id=id, value=value)
    latest = fact.versions[0]
    pages = dict(selectors.pages_holding(access, fact).values_list("identity", "public_id"))
    page = name_identities(access, pages)[latest.page]
    if request.method == "POST":
        erase_fact(access, id=id, value=value)
        return _erased(request, page.path)
    context = {
        "id": id,
        "name": page,
        "fact": fact,
        "pages": sorted(pages.values()),
        "elsewhere": name_items(access, selectors.same_words_elsewhere(access, fact)).values(),
    }
    return render(request, "erasing/fact.html", context)


def _item(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    item = selectors.find_item(access, id=id)
    if request.method == "POST":
        erase_item(access, id=item.identity)
        return _erased(request, "")
    context = {
        "name": name_identities(access, {item.identity: item.id})[item.identity],
        "identity": item.identity,
        "excerpt": shortened(item.kind.describe(item.state), 400),
        "removed": [(fact, "") for fact in selectors.removed_facts(access, page=item.identity)[:MOST_LISTED]],
    }
    return render(request, "erasing/item.html", context)


def _suggestion(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    changes = list(get_suggestion(access, id=id).changes.order_by("pk")[:MOST_LISTED])
    if not changes:
        raise no_such_item(id)
    if request.method == "POST":
        erase_suggestion(access, id=id)
        return _erased(request, "inbox")
    diffs = [diff_of(edit, context=0, most=10) for edit in edits_of(changes)]
    return render(request, "erasing/suggestion.html", {"id": id, "diffs": diffs})


def _erased(request: HttpRequest, path: str) -> HttpResponseBase:
    messages.success(request, _("Erased for good."))
    return redirect(path or "home")
