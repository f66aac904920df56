import re
from dataclasses import dataclass

from django.db.models import QuerySet
from django.urls import reverse
from django.utils.translation import gettext as _

from contexts.core.access import PROFILE, Access, Tier
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.services.fact_edits import default_page
from contexts.kinds.pages.text import read
from contexts.kinds.pages.visibility import visible_facts, visible_pages
from grants.selectors import connected_agents, has_called
from oneself_site.onboarding.answers import PAGES, STATEMENTS


@dataclass(frozen=True)
class Step:
    title: str
    text: str
    url: str
    is_done: bool


def first_steps(access: Access) -> list[Step]:
    """The steps from a new account to one that an agent knows. Empty once all are done."""
    agents = connected_agents(access)
    steps = [
        Step(
            _("Say who you are"),
            _("Answer a few questions, or import what you have written elsewhere."),
            reverse("onboarding"),
            visible_pages(access).exists(),
        ),
        Step(
            _("Connect an agent"),
            _("You choose what it may read, and whether it may write."),
            reverse("grants:connect"),
            agents.exists(),
        ),
        Step(
            _("Ask it: “What do you know about me?”"),
            _("It answers from what you keep here."),
            reverse("grants:connect"),
            agents.filter(has_called()).exists(),
        ),
    ]
    return [] if all(step.is_done for step in steps) else steps


def current_statements(access: Access) -> dict[str, str]:
    return dict(_answering_facts(access).values_list("key", "statement"))


def shared_answers(access: Access) -> list[str]:
    """The questions whose answer would be saved on a page that is not private."""
    items = dict.fromkeys(STATEMENTS, default_page(PROFILE))
    items |= dict(_answering_facts(access).values_list("key", "page__public_id"))
    items |= {name: item for name, (item, _title) in PAGES.items()}
    pages = visible_pages(access).filter(public_id__in=items.values(), tier__lt=Tier.PRIVATE)
    shared = set(pages.values_list("public_id", flat=True))
    return [name for name, item in items.items() if item in shared]


def current_paragraphs(access: Access) -> dict[str, str]:
    """The text of each answer's page, up to its first section."""
    names = {item: name for name, (item, _title) in PAGES.items()}
    paragraphs = dict.fromkeys(PAGES, "")
    for page in visible_pages(access).filter(public_id__in=names):
        paragraphs[names[page.public_id]] = re.split(r"(?m)^## ", read(page.markdown).body)[0].strip()
    return paragraphs


def _answering_facts(access: Access) -> QuerySet[Fact]:
    return visible_facts(access).filter(source=PROFILE, key__in=STATEMENTS, entity="", project="")
