"""Decides which page a new fact goes to, and with which rights it is written."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from django.utils.translation import gettext as _

from accounts.errors import Forbidden
from contexts.core.access import PROFILE, Access, Level
from contexts.core.names import clean_name
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.services.fact_edits import DEFAULT_SLUG, default_page


class Default(StrEnum):
    """Equal to "profile" in a schema, yet distinct from a caller's own "profile"."""

    SOURCE = PROFILE


@dataclass(frozen=True)
class Destination:
    access: Access
    item: str
    # The caller named no page, so a full one is continued in another.
    is_default_page: bool

    @property
    def source(self) -> str:
        return self.item.partition("/")[0]


def destination_of(access: Access, *, source: str, slug: str, replaced: Sequence[Fact]) -> Destination:
    source = clean_name(source)
    for row in replaced:
        writer_of(access, row).require(Level.SUGGEST, row.source)
    is_default_page = clean_name(slug) == DEFAULT_SLUG
    if access.project and is_default_page and all(row.project for row in replaced):
        access = access.for_project_facts()
    elif access.project_facts and source == PROFILE and access.rule(PROFILE).level == Level.READ:
        raise Forbidden(_("This grant can remember only a project's facts. Give “project”, and no “slug”."))
    access.require(Level.SUGGEST, source)
    item = default_page(source, project=access.project) if is_default_page else page_id(source, slug)
    return Destination(access, item, is_default_page)


def writer_of(access: Access, fact: Fact) -> Access:
    """The rights with which this caller changes this fact."""
    return access.for_project_facts() if fact.project else access
