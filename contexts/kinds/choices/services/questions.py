"""Putting a question: it is answered from history when that is safe, and otherwise left open for the person."""

from collections.abc import Sequence
from typing import Annotated, Any

from django.conf import settings
from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import Field

from accounts.errors import Invalid, PayloadTooLarge
from accounts.models import User
from accounts.quotas import lock_account
from contexts.core.access import Access, Level
from contexts.core.arguments import require_line, require_text
from contexts.core.items import random_id
from contexts.core.names import clean_name
from contexts.core.results import Seen
from contexts.core.vector import Vector
from contexts.kinds.choices.kind import ChoiceKind
from contexts.kinds.choices.models import Choice, Question, thresholds_of, wording_key
from contexts.kinds.choices.results import NEXT_STEPS, Decision, Preference
from contexts.kinds.choices.selectors import History, Match, answer_from, look_back
from contexts.kinds.choices.state import DECLINE, ID_PREFIX, RETHINK, Asking, Option
from contexts.kinds.choices.visibility import QUESTION_LIFETIME, questions_of, visible_choices
from contexts.search.analysis import key_of
from contexts.search.embedding import current_baseline, model_name

# Below this, the same answer to the closest question is a coincidence, as most "yes" are.
RESEMBLANCE = 0.85
POINTS_BYTES = 2000


def ask_user(
    access: Access,
    *,
    question: str,
    options: Annotated[list[Option], Field(min_length=2, max_length=5)],
    context: str = "",
    scope: str = "",
    key: str = "",
    in_source: str = "choices",
    ask_again: bool = False,
    vector: Vector | None = None,
) -> Decision:
    source = clean_name(in_source)
    access.require(Level.WRITE, source)
    asking = Asking(question=question, options=options, context=context, scope=scope.strip(), key=key.strip())
    _check(asking)
    lock_account(access.owner)
    thresholds = thresholds_of(access.owner)
    history = look_back(access, asking, vector, thresholds)
    shown = [Preference.of(access, match.choice, match.similarity) for match in history.related]
    shown = shown[: thresholds.most_related]

    asked = questions_of(access).filter(asked_by=access.author, source=source, fingerprint=_fingerprint(asking))
    closed = asked.filter(collect_by__gt=timezone.now()).first()
    if closed:
        asked.update(collect_by=None, remark="")
    may_recall = not ask_again and (closed is None or closed.status == Question.Status.ANSWERED)
    if may_recall and history.standing and (answer := answer_from(history.standing.choice, asking)):
        return _from_history(access, history.standing, answer, asking, shown)
    if closed and (fields := _given_on_the_web(access, closed)):
        return Decision(status="unchanged", answer_url=closed.answer_url, history=shown, **fields)

    waiting = asked.filter(status=Question.Status.OPEN).first()
    status = "saved" if waiting is None else "duplicate"
    waiting = waiting or _new_question(access, asking, source)
    _open(waiting, asking, history, vector)
    return Decision(
        status=status,
        id=waiting.public_id,
        source="pending",
        message=NEXT_STEPS["pending"],
        answer_url=waiting.answer_url,
        history=shown,
        options=in_order(asking, history.related[0].choice if history.related else None),
    )


def in_order(asking: Asking, closest: Choice | None) -> list[Option]:
    """The options, with the closest earlier answer first."""
    earlier = closest and asking.label_for(closest.state.answer.choice)
    return sorted(asking.options, key=lambda option: option.label != earlier)


def is_worth_showing(similarity: float | None) -> bool:
    """An agent can pass over a distant choice, but a person would be puzzled by it."""
    if similarity is None:
        return True
    baseline = current_baseline()
    return baseline is None or similarity >= baseline.related_cosine


def purge_questions(owner: User) -> None:
    Question.objects.filter(owner=owner, asked_at__lte=timezone.now() - QUESTION_LIFETIME).delete()


def _check(asking: Asking) -> None:
    require_text(asking.question, name="question", max_bytes=POINTS_BYTES)
    require_text(asking.context, name="context", may_be_blank=True)
    require_line(asking.scope, name="scope", most=200, may_be_blank=True)
    require_line(asking.key, name="key", most=200, may_be_blank=True)
    for option in asking.options:
        require_line(option.label, name="label", most=300)
        require_text(option.pros, name="pros", max_bytes=POINTS_BYTES, may_be_blank=True)
        require_text(option.cons, name="cons", max_bytes=POINTS_BYTES, may_be_blank=True)
    labels = [option.label.strip() for option in asking.options]
    if len({*labels} - {RETHINK, DECLINE}) < len(labels):
        raise Invalid(_("Each option needs a label of its own, and none may be __rethink__ or __decline__."))


def _fingerprint(asking: Asking) -> int:
    labels = sorted(option.label for option in asking.options)
    return key_of(repr((wording_key(asking.question), wording_key(asking.scope), asking.key, labels)))


def _from_history(
    access: Access, standing: Match, answer: str, asking: Asking, shown: Sequence[Preference]
) -> Decision:
    original = Preference.of(access, standing.choice, standing.similarity)
    how = "on the web" if original.relayed_by is None else f"through {original.relayed_by}"
    return Decision(
        status="unchanged",
        id=original.id,
        source="history",
        choice=answer,
        own_words=asking.label_for(answer) is None,
        message=(
            f"The person answered “{original.question}” on {original.at:%Y-%m-%d}, {how}. Tell them that you are "
            "going by that. If they have changed their mind, call again with ask_again."
        ),
        answer_url=ChoiceKind().url(access, original.id),
        original=original,
        history=list(shown),
    )


def _given_on_the_web(access: Access, closed: Question) -> dict[str, Any] | None:
    if closed.status != Question.Status.ANSWERED:
        message = NEXT_STEPS[closed.status] + (" Go by what they wrote in `note`." if closed.remark else "")
        return {"id": closed.public_id, "source": closed.status, "message": message, "note": closed.remark or None}
    choice = visible_choices(access).filter(public_id=closed.choice).first()
    if choice is None:
        return None
    return {
        "id": choice.public_id,
        "source": "user",
        "message": NEXT_STEPS["user"],
        "choice": choice.state.answer.choice,
        "own_words": choice.state.answer.own_words,
        "seen": Seen(choice.public_id),
    }


def _new_question(access: Access, asking: Asking, source: str) -> Question:
    waiting = questions_of(access).filter(asked_by=access.author, status=Question.Status.OPEN)
    if waiting.count() >= settings.ONESELF_OPEN_SUGGESTIONS:
        raise PayloadTooLarge(
            _("This grant already has %(limit)s questions waiting. Close some with record_choice.")
            % {"limit": settings.ONESELF_OPEN_SUGGESTIONS}
        )
    return Question(
        owner=access.owner,
        public_id=random_id(ID_PREFIX),
        source=source,
        asked_by=access.author,
        question_key=wording_key(asking.question),
        fingerprint=_fingerprint(asking),
    )


def _open(question: Question, asking: Asking, history: History, vector: Vector | None) -> None:
    question.stored, question.asked_at = asking.as_state(), timezone.now()
    question.vector, question.vector_model = (None, "") if vector is None else (vector.tobytes(), model_name())
    question.choice = history.standing.choice.public_id if history.standing else ""
    question.closest = question.resembles = ""
    if history.related and is_worth_showing(history.related[0].similarity):
        closest = history.related[0]
        question.closest = closest.choice.public_id
        if (closest.similarity or 0) >= RESEMBLANCE:
            question.resembles = question.closest
    question.save()
