"""The preferences page, and the page behind an `answer_url`."""

from collections.abc import Callable

from django.contrib import messages
from django.db.models import Q
from django.forms import model_to_dict
from django.http import HttpRequest, HttpResponseBase
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.errors import Refusal
from accounts.pagination import paginate
from accounts.quotas import lock_account
from contexts.core.access import Access
from contexts.kinds.choices.forms import ThresholdsForm
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.models import Question, thresholds_of
from contexts.kinds.choices.services.answers import get_question, record_choice
from contexts.kinds.choices.services.preferences import (
    change_answer,
    forget_choice,
    learned_wordings,
    set_rules,
    set_thresholds,
)
from contexts.kinds.choices.services.questions import in_order
from contexts.kinds.choices.state import DECLINE, RETHINK
from contexts.kinds.choices.visibility import get_choice, open_questions, visible_choices
from contexts.web.choices.forms import OWN_WORDS, AnswerForm, RulesForm
from contexts.web.decorators import owner_view, redirect_back
from contexts.web.last_step import undoable
from contexts.web.versions import is_stale, require_shown

WAITING_SHOWN = 5
WORDINGS_SHOWN = 50


@owner_view
def preferences(request: HttpRequest, access: Access) -> HttpResponseBase:
    """Posting here saves the thresholds."""
    form = ThresholdsForm(request.POST or None, initial=model_to_dict(thresholds_of(access.owner)))
    if form.is_valid():
        set_thresholds(access, **form.cleaned_data)
        messages.success(request, _("Saved."))
        return redirect("choices:list")
    choices = visible_choices(access)
    if words := request.GET.get("words", "").strip():
        fields = ("question", "scope", "answer__choice", "answer__note")
        choices = choices.filter(Q(*((f"stored__{field}__icontains", words) for field in fields), _connector=Q.OR))
    waiting = open_questions(access).select_related("asked_by").defer("vector")
    context = {
        "paged": paginate(request, choices),
        "words": words,
        "waiting": list(waiting[:WAITING_SHOWN]),
        "more_waiting": max(waiting.count() - WAITING_SHOWN, 0),
        "form": form,
    }
    return render(request, "choices/list.html", context, status=400 if form.errors else 200)


@owner_view
def choice(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    """One choice. Posting here changes its answer."""
    if request.method == "POST":
        lock_account(access.owner)
    row = get_choice(access, id)
    given = row.state.answer
    initial = {"picked": OWN_WORDS, "own_words": given.choice} if given.own_words else {"picked": given.choice}
    form = AnswerForm(request.POST or None, options=row.state.options, initial={**initial, "note": given.note})
    version = ChoiceKind().version(row.stored)
    if is_stale(request, version):
        changed = _("The answer has changed to “%(answer)s” since you opened this. Save again to replace it.")
        form.add_error(None, changed % {"answer": given.choice})
    if _submit(form, change_answer, access, id):
        messages.success(request, _("Saved."))
        return redirect("choices:choice", id)
    context = {
        "choice": row,
        "version": version,
        "form": form,
        "rules_form": RulesForm(initial={"always_ask": row.state.always_ask, "tier": row.state.tier}),
        "wordings": list(learned_wordings(access, row)[:WORDINGS_SHOWN]),
        "repeated": visible_choices(access).filter(public_id=row.repeats).first(),
    }
    return render(request, "choices/choice.html", context, status=400 if form.errors else 200)


@require_POST
@owner_view
def rules(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    _require_as_shown(request, access, id)
    form = RulesForm(request.POST)
    if form.is_valid():
        set_rules(access, id=id, **form.cleaned_data)
        messages.success(request, _("Saved."))
    else:
        messages.error(request, _("Choose who can see it."))
    return redirect("choices:choice", id)


@require_POST
@owner_view
def forget(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    _require_as_shown(request, access, id)
    forget_choice(access, id=id)
    messages.success(request, _("Forgotten. Agents will ask you again."))
    return redirect("choices:list")


@owner_view
def answer(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    question = get_question(access, id)
    choices = visible_choices(access)
    if question.status != Question.Status.OPEN:
        is_answered = question.status == Question.Status.ANSWERED
        context = {
            "question": question,
            "choice": choices.filter(public_id=question.choice).first() if is_answered else None,
            # Sent from a page that was still open: what was typed there must not vanish.
            "too_late": request.method == "POST",
            "typed": request.POST.get("own_words", ""),
        }
        return render(request, "choices/closed.html", context, status=409 if request.method == "POST" else 200)
    if (instead := request.POST.get("instead")) in (RETHINK, DECLINE):
        typed = (request.POST.get(name, "").replace("\r\n", "\n").strip() for name in ("own_words", "note"))
        record_choice(access, id=id, choice=str(instead), note="\n".join(filter(None, typed)))
        return redirect("choices:answer", id)
    closest = choices.filter(public_id=question.closest).first()
    form = AnswerForm(request.POST or None, options=in_order(question.asking, closest))
    if _submit(form, record_choice, access, id):
        return redirect("choices:answer", id)
    asked = {"question": question, "closest": closest, "form": form}
    return render(request, "choices/answer.html", asked, status=400 if form.errors else 200)


@require_POST
@owner_view
def pick(request: HttpRequest, access: Access, id: str) -> HttpResponseBase:
    """Answer with one press, from the inbox."""
    picked = request.POST.get("picked", "")
    with undoable(request, access) as step:
        record_choice(access, id=id, choice=picked)
        step.question, step.message = id, _("Answered: %(choice)s") % {"choice": picked}
    return redirect_back(request)


def _require_as_shown(request: HttpRequest, access: Access, id: str) -> None:
    lock_account(access.owner)
    require_shown(request, ChoiceKind().version(get_choice(access, id).stored))


def _submit(form: AnswerForm, save: Callable[..., object], access: Access, id: str) -> bool:
    if form.is_valid():
        try:
            save(access, id=id, **form.cleaned_data)
        except Refusal as refusal:
            form.add_error(None, refusal.message)
    return form.is_valid()
