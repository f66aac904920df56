"""Decides which page a new fact goes to, and with which rights it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from accounts.errors import Forbidden, NotFound
from contexts import grammar
from contexts.core.access import PROFILE, SENSITIVE_SOURCES, Access, Level, Tier
from contexts.core.names import clean_name
from contexts.core.vector import Vector
from contexts.kinds.pages.deduplication import subject_of
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.selectors.facts import facts_like
from contexts.kinds.pages.services.fact_edits import DEFAULT_SLUG, default_page
from contexts.search.classifier import classify


class Default(StrEnum):
    """Equal to "profile" in a schema, yet distinct from a caller's own "profile"."""

    SOURCE = PROFILE


@dataclass(frozen=True)
class Destination:
    access: Access
    item: str
    # The caller named no page, so a full one is continued in another.
    is_default_page: bool = True
    # We chose a sensitive source for a fact that was given none.
    is_chosen: bool = False
    # The caller cannot read there, so nothing in its answer may depend on what is there.
    is_blind: bool = False

    @property
    def source(self) -> str:
        return self.item.partition("/")[0]

    @property
    def is_filed(self) -> bool:
        return self.is_chosen or self.is_blind


def destination_of(
    access: Access, fact: grammar.Fact, *, source: str, slug: str, replaced: Sequence[Fact], vector: Vector | None
) -> Destination:
    for row in replaced:
        writer_of(access, row).require(Level.SUGGEST, row.source)
    if access.may_file and source is Default.SOURCE and (chosen := _sensitive_source(access, fact, replaced, vector)):
        return _filed(access, chosen, is_chosen=True)
    source, is_default_page = clean_name(source), clean_name(slug) == DEFAULT_SLUG
    if access.may_file and source in SENSITIVE_SOURCES and not _works_in(access, source):
        return _filed(access, source, is_chosen=False)
    if access.project and is_default_page and all(row.project for row in replaced):
        access = access.for_project_facts()
    elif source == PROFILE and access.remembers_only_project_facts:
        raise Forbidden(_("This grant can remember only a project's facts. Give “project”, and no “slug”."))
    access.require(Level.SUGGEST, source)
    item = default_page(source, project=access.project) if is_default_page else page_id(source, slug)
    return Destination(access, item, is_default_page)


def writer_of(access: Access, fact: Fact) -> Access:
    """The rights with which this caller changes this fact."""
    return access.for_project_facts() if fact.project else access


def _sensitive_source(
    access: Access, fact: grammar.Fact, replaced: Sequence[Fact], vector: Vector | None
) -> str | None:
    if fact.always or fact.only_in_project or subject_of(access.owner, fact.entity) != subject_of(access.owner, ""):
        return None
    labels = classify(fact.statement, vector)
    if labels is None or labels.sensitive_source is None:
        return None
    same_key, same_claim = facts_like(access.narrowed(source=PROFILE), fact)
    # The owner keeps it in the profile, or has marked the fact that it follows as needed by every agent.
    if any(not row.ended for row in same_claim) or any(row.always and not row.ended for row in (*same_key, *replaced)):
        return None
    return labels.sensitive_source


def _works_in(access: Access, source: str) -> bool:
    return access.rule(source).level >= Level.SUGGEST and access.sees(source, Tier.PRIVATE)


def _filed(access: Access, source: str, *, is_chosen: bool) -> Destination:
    is_blind = not _works_in(access, source)
    writer = access.for_filing(source) if is_blind else access
    if not writer.sources().filter(name=source).exists():
        raise NotFound(
            _("This fact belongs in “%(source)s”, which the person has deleted. Ask them before giving another source.")
            % {"source": source}
        )
    return Destination(writer, default_page(source, project=access.project), is_chosen=is_chosen, is_blind=is_blind)
