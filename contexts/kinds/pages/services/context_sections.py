"""Saving a page as a "context section" of personal-context-mcp."""

from accounts.quotas import lock_account
from contexts import grammar
from contexts.core.access import Access, Tier
from contexts.core.arguments import require_line
from contexts.core.names import grammar_refusals
from contexts.kinds.pages.selectors.context_sections import resolve_section
from contexts.kinds.pages.services.pages import Draft, PageWritten


def save_context(
    access: Access, *, slug: str, title: str, body: str, tier: str | None = None, tags: list[str] | None = None
) -> PageWritten:
    require_line(title, name="title", most=500)
    lock_account(access.owner)
    draft = Draft.open(access, resolve_section(access, slug))
    fields = {"title": title, "visibility": Tier.named(tier).slug if tier else None, "tags": tags}
    with grammar_refusals():
        markdown = grammar.replace_body(draft.text if draft.page else "", body, **fields)
    return draft.save(markdown, action="save_context")
