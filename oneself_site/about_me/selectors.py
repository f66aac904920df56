"""Facts in groups: by subject for the owner's own, then by person, then by project."""

from dataclasses import dataclass, field
from typing import Any

from django.db.models import Q, QuerySet
from django.utils.translation import gettext as _

from contexts.core.access import Access
from contexts.kinds.pages.deduplication import subject_of
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.selectors.topics import fact_topics
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.topics import Topic

SUBJECT, PERSON, PROJECT = "subject", "person", "project"


@dataclass
class Group:
    key: str
    sort: str
    title: str
    # The primary keys of its facts, in the order to show them.
    current: list[int] = field(default_factory=list)
    past: list[int] = field(default_factory=list)


def matching_facts(viewer: Access, *, words: str = "", source: str = "", item: str = "") -> QuerySet[Fact]:
    """An agent can name any project, so it is shown the facts of all."""
    facts = visible_facts(viewer, include_past=True, any_project=not viewer.is_guest)
    if source:
        facts = facts.filter(source=source)
    if item:
        facts = facts.filter(public_id__startswith=f"{item}#")
    if words:
        facts = facts.filter(Q(statement__icontains=words) | Q(entity__icontains=words) | Q(key__icontains=words))
    return facts


def has_past_values(access: Access, fact: Fact) -> bool:
    """Whether its key had other values, which are facts of their own."""
    past = visible_facts(access, include_past=True).exclude(ended="").exclude(pk=fact.pk)
    return bool(fact.slot) and past.filter(source=fact.source, slot=fact.slot).exists()


def fact_groups(viewer: Access, facts: QuerySet[Fact]) -> list[Group]:
    """Subjects come in their fixed order. People and projects with the most facts come first."""
    own, topics = subject_of(viewer.owner, ""), fact_topics(viewer)
    labels: dict[str, Any] = {**dict(Topic.choices), "": _("Other things")}
    rows = facts.order_by("-always", "-ended", "-since", "-pk")
    groups: dict[tuple[str, str], Group] = {}
    for pk, id, subject, entity, project, ended in rows.values_list(
        "pk", "public_id", "subject", "entity", "project", "ended"
    ):
        if project:
            sort, name, title = PROJECT, project, project
        elif subject != own:
            sort, name, title = PERSON, subject, entity
        else:
            sort, name = SUBJECT, topics.get(id, "")
            title = labels[name]
        group = groups.get((sort, name)) or groups.setdefault((sort, name), Group(f"{sort}:{name}", sort, title))
        (group.past if ended else group.current).append(pk)
    subjects = [groups.pop((SUBJECT, name)) for name in labels if (SUBJECT, name) in groups]
    return [*subjects, *sorted(groups.values(), key=lambda group: (group.sort, -len(group.current), group.title))]
