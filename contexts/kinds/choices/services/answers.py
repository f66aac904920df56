"""Closing a question, and keeping its answer as a choice."""

from dataclasses import replace
from datetime import timedelta

import numpy as np
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.errors import Conflict, NotFound
from accounts.quotas import lock_account
from contexts.changes.services.commit import Outcome, commit
from contexts.core.access import Access, Level, Rule
from contexts.core.arguments import require_text
from contexts.core.kind import Edit
from contexts.core.results import Seen
from contexts.kinds.choices.deduplication import same_label
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.models import Choice, Question, wording_key
from contexts.kinds.choices.results import NEXT_STEPS, Decision
from contexts.kinds.choices.selectors import asked_before, precedence
from contexts.kinds.choices.services.preferences import edits_to
from contexts.kinds.choices.state import DECLINE, RETHINK, Answer, Asking, ChoiceState
from contexts.kinds.choices.visibility import open_questions, questions_of, visible_choices
from contexts.search.embedding import model_name

# Later than this, asking again is a new occasion.
COLLECTION_TIME = timedelta(days=1)

_NO_ANSWER = {RETHINK: Question.Status.RETHINK, DECLINE: Question.Status.DECLINED}
_OVERRULES = (
    "The person gave another answer on the web, and that one stays on record until they approve this one at "
    "approval_url. Act on this one for now."
)


def record_choice(access: Access, *, id: str, choice: str, note: str = "") -> Decision:
    require_text(choice, name="choice")
    require_text(note, name="note", may_be_blank=True)
    lock_account(access.owner)
    question = get_question(access, id)
    access.require(Level.WRITE, question.source)
    if question.status != Question.Status.OPEN:
        raise Conflict(_("This question has been answered already. Call ask_user again to get the answer."))
    if status := _NO_ANSWER.get(choice.strip()):
        _close(access, question, status, remark=note)
        return Decision(
            status="saved", id=id, source=status.value, message=NEXT_STEPS[status], answer_url=question.answer_url
        )

    label = question.asking.label_for(choice)
    answer = Answer(
        choice=label or choice,
        own_words=label is None,
        note=note,
        at=timezone.now(),
        relayed_by=None if access.is_owner else access.author.label,
    )
    if earlier := _replaced_by(access, question):
        question.choice, outcome = earlier.public_id, _replace(access, earlier, question, answer)
    else:
        question.choice, outcome = question.public_id, _add(access, question, answer)
    _close(access, question, Question.Status.ANSWERED)
    return Decision(
        id=question.choice,
        source="user",
        choice=answer.choice,
        own_words=answer.own_words,
        message=NEXT_STEPS["user"],
        answer_url=question.answer_url,
        seen=Seen(question.choice),
        **outcome.as_fields(*([_OVERRULES] if earlier and _overrules(answer, earlier) else [])),
    )


def reopen_question(access: Access, *, id: str) -> None:
    """Open it again for every agent that asked it. Call this before undoing its answer, which holds its words."""
    access.require_owner()
    question = get_question(access, id)
    alike = questions_of(access).filter(source=question.source, fingerprint=question.fingerprint)
    choice = visible_choices(access).filter(public_id=question.choice).first()
    if choice is None or question.collect_by is None:
        raise Conflict(_("The agent has your answer already. You can change it under Choices."))
    asking = Asking.model_validate(choice.state.model_dump()).as_state()
    alike.filter(collect_by=question.collect_by).update(
        status=Question.Status.OPEN, collect_by=None, choice="", stored=asking
    )


def get_question(access: Access, id: str) -> Question:
    question = questions_of(access).select_related("asked_by").filter(public_id=id).first()
    if question is None:
        raise NotFound(_("No question of yours has the id “%(id)s”. Call ask_user first.") % {"id": id[:200]})
    return question


def _replaced_by(access: Access, question: Question) -> Choice | None:
    """The choice that stood when the question was put, or one that another agent has recorded since."""
    same = asked_before(access, question.asking) | visible_choices(access).filter(public_id=question.choice)
    return max(same.filter(source=question.source), key=precedence, default=None)


def _add(access: Access, question: Question, answer: Answer) -> Outcome:
    state = ChoiceState(**dict(question.asking), answer=answer, repeats=_repeated(access, question, answer))
    edit = Edit(_kind_for(question), question.public_id, question.source, None, state.as_state())
    return commit(access, [edit], action="record_choice")


def _repeated(access: Access, question: Question, answer: Answer) -> str:
    """The id of the choice that this one is only another wording of."""
    scope_key = wording_key(question.asking.scope)
    closest = visible_choices(access).filter(public_id=question.resembles, source=question.source).first()
    if closest and closest.scope_key == scope_key and same_label(closest.state.answer.choice, answer.choice):
        return closest.repeats or closest.public_id
    return ""


def _replace(access: Access, earlier: Choice, question: Question, answer: Answer) -> Outcome:
    if _overrules(answer, earlier):
        access = replace(access, rules={earlier.source: Rule(Level.SUGGEST)})
    elif answer.relayed_by is not None and earlier.state.answer.relayed_by is None:
        # Confirming the person's own answer must not turn it into one that an agent may replace.
        return Outcome("unchanged")
    asked = dict(question.asking) | {"key": question.asking.key or earlier.key}
    edits = edits_to(access, earlier, earlier.state.but(**asked, answer=answer), kind=_kind_for(question))
    return commit(access, edits, action="record_choice")


def _overrules(answer: Answer, earlier: Choice) -> bool:
    given = earlier.state.answer
    return answer.relayed_by is not None and given.relayed_by is None and not same_label(given.choice, answer.choice)


def _kind_for(question: Question) -> ChoiceKind:
    if question.vector is None or question.vector_model != model_name():
        return ChoiceKind()
    return ChoiceKind({question.asking.question: np.frombuffer(question.vector, np.float32)})


def _close(access: Access, question: Question, status: Question.Status, *, remark: str = "") -> None:
    """The owner's reply goes to every agent that asked the same question."""
    alike = Q(source=question.source, fingerprint=question.fingerprint) if access.is_owner else Q(pk=question.pk)
    closing = open_questions(access).filter(alike)
    closing.exclude(asked_by=access.author).update(collect_by=timezone.now() + COLLECTION_TIME, remark=remark)
    closing.update(status=status, choice=question.choice, stored=None, vector=None)
