"""Hiding a fact from every agent."""

from django.utils.translation import gettext as _

from contexts.core.access import ONLY_ME, Access, Tier
from contexts.features.sources.services import sources_add
from grants.selectors import agents_of
from grants.services import Terms, change_terms
from publicsite.services.fact_tiers import show_fact


def hide_fact(access: Access, *, id: str) -> None:
    """Moves it to a source that only its own rule opens, and takes that rule from each agent that has it."""
    sources_add(access, id=ONLY_ME, purpose=_("What you have hidden from every agent"))
    for grant in agents_of(access).filter(revoked_at=None):
        if grant.access.sees(ONLY_ME, Tier.PRIVATE):
            terms = Terms(
                label=grant.label,
                rules={source: rule for source, rule in grant.access.rules.items() if source != ONLY_ME},
                expires_at=grant.expires_at,
                site_write=grant.site_write,
                all_tools=grant.all_tools,
                file_sensitive=grant.file_sensitive,
                project_facts=grant.project_facts,
            )
            change_terms(access, id=grant.public_id, terms=terms)
    show_fact(access, id=id, source=ONLY_ME, tier=Tier.PRIVATE)
