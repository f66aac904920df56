from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.web.decorators import owner_view
from contexts.web.pages.forms import posted, refusal_shown_in
from oneself_site.onboarding.forms import IntroductionForm
from oneself_site.onboarding.services import PAGES, STATEMENTS, introduce


@owner_view
def welcome(request: HttpRequest, access: Access) -> HttpResponse:
    form = IntroductionForm(posted(request))
    if form.is_valid():
        with refusal_shown_in(form):
            introduce(access, form.cleaned_data)
            if form.has_changed():
                messages.success(request, _("That is saved. Connect an agent, and ask it what it knows about you."))
            return redirect("grants:connect")
    context = {"form": form, "basics": [form[key] for key in STATEMENTS], "words": [form[name] for name in PAGES]}
    return render(request, "onboarding/welcome.html", context)
