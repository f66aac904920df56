import re
from dataclasses import dataclass

from django.urls import reverse
from django.utils.translation import gettext as _

from contexts.core.access import Access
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
    facts = visible_facts(access).filter(page__source="profile", key__in=STATEMENTS, entity="")
    return dict(facts.values_list("key", "statement"))


def current_paragraphs(access: Access) -> dict[str, str]:
    """The text of each answer's page, up to its first section."""
    names = {item: name for name, (item, _title) in PAGES.items()}
    paragraphs = dict.fromkeys(PAGES, "")
    for page in visible_pages(access).filter(public_id__in=names):
        paragraphs[names[page.public_id]] = re.split(r"(?m)^## ", read(page.markdown).body)[0].strip()
    return paragraphs
