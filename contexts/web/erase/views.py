from django.contrib import messages
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.reauthentication import recent_sign_in_required
from contexts.changes.display import name_items
from contexts.core.access import Access
from contexts.core.kind import kind_of
from contexts.core.states import shortened
from contexts.features.erase.services import facts, items
from contexts.web.decorators import owner_view


@recent_sign_in_required
@owner_view
def erase(request: HttpRequest, access: Access) -> HttpResponseBase:
    erased = request.GET.get("id", "")
    item, is_fact, _fact_id = erased.partition("#")
    path = name_items(access, [item])[item].path
    if request.method == "POST":
        (facts.erase_fact if is_fact else items.erase_item)(access, id=erased)
        messages.success(request, _("Erased for good."))
        return redirect((is_fact and path) or "home")
    context: dict[str, object] = {"item": item, "path": path}
    if is_fact:
        trace = facts.trace_fact(access, id=erased)
        context |= {"trace": trace, "echoes": list(name_items(access, facts.echoes_of(access, trace)).values())}
    else:
        kind = kind_of(item)
        context |= {
            "excerpt": shortened(kind.describe(items.last_state(access, id=item)), 400),
            "forgotten": facts.forgotten_facts(access, item=item),
        }
    return render(request, "erasing/erase.html", context)
