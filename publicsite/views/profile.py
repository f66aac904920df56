"""The owner's pages for their public profile: its preview and switch, and what it shows."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.addresses import absolute
from accounts.errors import Conflict
from accounts.form_tokens import new_form_token, use_form_token
from accounts.pagination import paginate
from contexts import grammar
from contexts.core.access import Access, Tier
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.services.pages import Draft
from contexts.kinds.pages.visibility import visible_facts, visible_pages
from contexts.web.decorators import owner_view, redirect_back
from publicsite.forms import ProfileForm
from publicsite.models import Profile
from publicsite.selectors.content import Guest
from publicsite.selectors.profiles import profile_of
from publicsite.services.fact_tiers import show_fact
from publicsite.services.profiles import set_published
from publicsite.sites.live import shown_release
from publicsite.views.guests import profile_context


@owner_view
def settings(request: HttpRequest, access: Access) -> HttpResponse:
    profile = profile_of(access.owner)
    form = ProfileForm(request.POST if request.method == "POST" else None, instance=profile_of(access.owner))
    visitor = Access.of_visitor(access.owner)
    state = _form_state(profile, visitor)
    if form.is_valid():
        try:
            use_form_token(request, state)
        except Conflict as conflict:
            messages.error(request, conflict.message)
        else:
            Profile.objects.update_or_create(owner=access.owner, defaults=form.cleaned_data)
            if "publish" in request.POST:
                set_published(access, published=True)
            messages.success(request, _("Your profile is public.") if "publish" in request.POST else _("Saved."))
            return redirect("publicsite:settings")
    context = {
        "form": form,
        "once": new_form_token(state),
        "address": absolute(profile.path),
        "release": shown_release(access.owner),
        **profile_context(request, Guest(visitor), profile),
    }
    return render(request, "publicsite/settings.html", context)


def _form_state(profile: Profile, visitor: Access) -> list[object]:
    """What the form would overwrite and, while the profile is off, what turning it on would publish."""
    state: list[object] = [profile.name, profile.headline, profile.is_indexed, profile.is_on]
    if not profile.is_on:
        state += [shown_release(visitor.owner), *visible_pages(visitor).order_by("pk").values_list("hash", flat=True)]
    return state


@require_POST
@owner_view
def turn_off(request: HttpRequest, access: Access) -> HttpResponse:
    set_published(access, published=False)
    messages.success(request, _("Your profile is off."))
    return redirect("publicsite:settings")


@owner_view
def choose(request: HttpRequest, access: Access) -> HttpResponse:
    showing_facts = request.GET.get("show") == "facts"
    facts = visible_facts(access, include_expired=False).order_by("tier", "-pk")
    pages = visible_pages(access).defer("markdown", "prose").order_by("tier", "-pinned", "-updated_at", "pk")
    paged = paginate(request, facts, size=30) if showing_facts else paginate(request, pages, size=30)
    rows = [(row, new_form_token([row.public_id, row.tier])) for row in paged]
    context = {"paged": paged, "rows": rows, "showing_facts": showing_facts, "tiers": list(reversed(Tier))}
    return render(request, "publicsite/choose.html", context)


@require_POST
@owner_view
def set_tier(request: HttpRequest, access: Access) -> HttpResponseBase:
    id, tier = request.POST.get("id", ""), Tier.named(request.POST.get("tier", ""))
    rows = visible_facts(access) if "#" in id else visible_pages(access)
    use_form_token(request, [id, rows.filter(public_id=id).values_list("tier", flat=True).first()])
    if "#" in id:
        show_fact(access, id=id, tier=tier)
        messages.success(request, _("That fact is now “%(tier)s”.") % {"tier": tier.label})
        return redirect_back(request)
    source, _slash, slug = id.partition("/")
    draft = Draft.open(access, page_id(source, slug))
    draft.change(lambda text: grammar.set_field(text, "visibility", tier.slug), action="set_visibility")
    if tier != Tier.PRIVATE and visible_pages(access).filter(public_id=draft.item, moderated=True).exists():
        messages.warning(request, _("A moderator has hidden %(page)s, so it stays private.") % {"page": draft.item})
    else:
        messages.success(request, _("%(page)s is now “%(tier)s”.") % {"page": draft.item, "tier": tier.label})
    return redirect_back(request)
