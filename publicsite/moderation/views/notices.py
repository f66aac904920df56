"""Where an owner reads what moderators decided, and answers."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.errors import Conflict
from accounts.pagination import paginate
from contexts.core.access import Access
from contexts.web.decorators import owner_view
from publicsite.moderation.forms import AnswerForm
from publicsite.moderation.hidden_pages import hidden_copies
from publicsite.moderation.services.decisions import account_for_suspension
from publicsite.moderation.services.replies import answer, decisions_about, hidden_page, require_decision


@owner_view
def notices(request: HttpRequest, access: Access) -> HttpResponse:
    account_for_suspension(access.owner)
    paged = paginate(request, decisions_about(access).order_by("-pk"))
    return render(request, "moderation/notices.html", {"paged": paged})


@owner_view
def notice(request: HttpRequest, access: Access, *, number: int) -> HttpResponse:
    decisions_about(access).filter(pk=number, is_news=True).update(is_news=False)
    decision = require_decision(access, number)
    page = hidden_page(access, decision)
    form = AnswerForm(request.POST if request.method == "POST" else None)
    if page is None:
        del form.fields["with_page"]
    if form.is_valid():
        try:
            answer(access, number=number, **form.cleaned_data)
        except Conflict as refusal:
            form.add_error(None, refusal.message)
        else:
            messages.success(request, _("Your answer was sent to the moderators."))
            return redirect("moderation:notice", number)
    context = {"decision": decision, "page": page, "copies": hidden_copies(decision), "form": form}
    return render(request, "moderation/notice.html", context)
