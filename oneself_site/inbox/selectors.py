"""What waits for the owner, apart from suggestions."""

from collections import defaultdict
from dataclasses import dataclass

from contexts.changes.selectors.suggestions import waiting
from contexts.core.access import Access
from contexts.kinds.choices.models import Question
from contexts.kinds.choices.visibility import open_questions
from contexts.kinds.pages.selectors.fact_review import filed_facts
from publicsite.sites.services.activations import waiting_activations


@dataclass(frozen=True)
class AskedQuestion:
    question: Question
    askers: list[str]


def waiting_count(access: Access) -> int:
    """For the badge on every page, so it leaves out the checks that take time to work out."""
    questions = open_questions(access).distinct("source", "fingerprint")
    sorts = waiting(access), questions, waiting_activations(access), filed_facts(access)
    first, *others = (rows.order_by().values("pk") for rows in sorts)
    return first.union(*others, all=True).count()


def asked_questions(access: Access, *, most: int) -> list[AskedQuestion]:
    """A question that several agents have asked is listed once, since one answer goes to all."""
    alike = defaultdict(list)
    for question in open_questions(access).select_related("asked_by").defer("vector")[:most]:
        alike[question.source, question.fingerprint].append(question)
    return [AskedQuestion(same[0], [one.asked_by.label for one in same]) for same in alike.values()]
