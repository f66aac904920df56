"""The owner's pages for share links."""

from datetime import timedelta
from urllib.parse import urlencode

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.addresses import absolute
from accounts.errors import Conflict
from accounts.form_tokens import AlreadySent, new_form_token, use_form_token
from accounts.pagination import paginate
from accounts.reauthentication import recent_sign_in_required
from contexts.core.access import Access
from contexts.web.decorators import owner_view
from grants.services import revoke_grant
from publicsite.forms import ShareForm
from publicsite.selectors.content import Guest
from publicsite.selectors.profiles import profile_of
from publicsite.selectors.share_links import preview_access, share_links_of, share_path
from publicsite.services.share_links import make_share_link
from publicsite.views.guests import profile_context


@owner_view
def links(request: HttpRequest, access: Access) -> HttpResponse:
    return render(request, "publicsite/links.html", {"paged": paginate(request, share_links_of(access))})


@recent_sign_in_required
@owner_view
def new_link(request: HttpRequest, access: Access) -> HttpResponse:
    """A link is made only with the tier and sources of the preview that the form was sent from."""
    form = ShareForm(request.POST or request.GET or None, access)
    if not form.is_valid():
        return render(request, "publicsite/new_link.html", {"form": form})
    terms = dict(form.cleaned_data)
    previewed = [terms["tier"], sorted(terms["sources"])]
    if request.method != "POST":
        guest = preview_access(access, tier=terms["tier"], sources=terms["sources"])
        preview = profile_context(request, Guest(guest), profile_of(access.owner))
        return render(request, "publicsite/new_link.html", {"form": form, "once": new_form_token(previewed), **preview})
    if "preview" in request.POST:
        return redirect(f"{_preview_url(request, form)}#preview")
    try:
        use_form_token(request, previewed)
    except AlreadySent:
        messages.info(request, _("That link was made already. If you did not copy it, revoke it and make another."))
        return redirect("publicsite:links")
    except Conflict:
        messages.warning(request, _("You changed what the link shows, so none was made. Check the new preview first."))
        return redirect(_preview_url(request, form))
    days = terms.pop("days")
    grant, token = make_share_link(access, **terms, expires_at=timezone.now() + timedelta(days) if days else None)
    return render(request, "publicsite/made_link.html", {"grant": grant, "address": absolute(share_path(token))})


def _preview_url(request: HttpRequest, form: ShareForm) -> str:
    return f"{request.path}?{urlencode({name: request.POST.getlist(name) for name in form.fields}, doseq=True)}"


@require_POST
@owner_view
def revoke(request: HttpRequest, access: Access, *, id: str) -> HttpResponse:
    revoke_grant(access, id=id)
    messages.success(request, _("The link no longer works."))
    return redirect("publicsite:links")
