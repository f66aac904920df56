from functools import partial

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from accounts.addresses import absolute
from accounts.form_tokens import AlreadySent, use_form_token
from accounts.reauthentication import recent_sign_in_required
from contexts.core.access import Access
from contexts.web.decorators import owner_view
from grants.keys import make_key
from grants.views.connect import arrivals_context
from grants.views.forms import TermsForm
from grants.views.preview import form_context
from grants.views.setups import key_setups, plugin_setup


@recent_sign_in_required
@owner_view
def new_key(request: HttpRequest, access: Access) -> HttpResponse:
    # The Connect page links here with the plugin that the key is for.
    for_plugin = partial(plugin_setup, request.GET.get("client"), sends_prompts=bool(request.GET.get("prompts")))
    plugin = for_plugin()
    form = TermsForm(request, access, label=plugin.name, preset="coding") if plugin else TermsForm(request, access)
    if not form.is_valid():
        return render(request, "grants/new_key.html", form_context(request, access, form) | {"plugin": plugin})
    # The key is not stored, so it is shown in the response to the POST. Reloading that must not make another.
    try:
        use_form_token(request, form.state)
    except AlreadySent:
        messages.info(request, _("That key was made already, and is shown only once. If you lost it, revoke it."))
        return redirect("grants:connections")
    grant, key = make_key(access, terms=form.terms)
    if plugin:
        return render(request, "grants/plugin_key.html", {"plugin": for_plugin(key=key)} | arrivals_context(access))
    url = absolute(f"/u/{access.owner.handle}/mcp")
    return render(request, "grants/key.html", {"grant": grant, "key": key, "url": url, "setups": key_setups(url, key)})
