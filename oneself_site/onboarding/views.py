from allauth.account.utils import get_next_redirect_url
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import posted, refusal_shown_in
from oneself_site.onboarding.answers import PAGES, STATEMENTS
from oneself_site.onboarding.forms import IntroductionForm
from oneself_site.onboarding.selectors import current_paragraphs, current_statements, shared_answers
from oneself_site.onboarding.services import save_answers


@owner_view
def welcome(request: HttpRequest, access: Access) -> HttpResponse:
    shared = shared_answers(access)
    form = IntroductionForm(
        posted(request), statements=current_statements(access), paragraphs=current_paragraphs(access), shared=shared
    )
    # Set when someone came from a consent page.
    next_url = get_next_redirect_url(request)
    if form.is_valid():
        with refusal_shown_in(form):
            save_answers(access, form.changed_answers, earlier=form.shown_paragraphs)
            if form.has_changed() and next_url:
                messages.success(request, _("That is saved."))
            elif form.has_changed():
                messages.success(request, _("That is saved. Connect an agent, and ask it what it knows about you."))
            return redirect(next_url or "grants:connect")
    context = {
        "form": form,
        "basics": [form[key] for key in STATEMENTS],
        "words": [form[name] for name in PAGES],
        "next": next_url,
        "shared": shared,
    }
    return render(request, "onboarding/welcome.html", context)
