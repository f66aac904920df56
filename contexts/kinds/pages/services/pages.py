"""Every write to a page: open a `Draft`, give it new text, and commit its edit."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from django.conf import settings
from django.utils.translation import gettext as _

from accounts.errors import Conflict, Invalid, Refusal
from accounts.quotas import lock_account
from contexts import grammar
from contexts.changes.services.commit import Outcome, commit
from contexts.core.access import Access, Level
from contexts.core.arguments import Arguments, require_batch
from contexts.core.kind import Edit, State, kinds
from contexts.core.names import grammar_refusals
from contexts.core.results import Internal, Result, Seen, Written
from contexts.kinds.pages.kind import PAGE, page_state
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.names import page_id
from contexts.kinds.pages.text import cleaned, read, read_head, read_new
from contexts.kinds.pages.visibility import find_page, hash_shown, no_such_page, shown_to

MOST_REPLACEMENTS = 200


class PageHash(Result):
    source: str
    slug: str
    # Of the page as it now stands, so null for a page that is deleted or still only suggested.
    hash: str | None
    seen: Internal[Seen | None]


class PageWritten(PageHash, Written):
    pass


class PagesWritten(Written):
    pages: list[PageHash]


class NewPage(Arguments):
    source: str
    slug: str
    markdown: str
    hash: str | None = None


class Replacement(Arguments):
    search: str
    replace: str


@dataclass(frozen=True)
class Draft:
    """A page that the caller may write, read under the account's lock. A hidden page reads as none."""

    access: Access
    item: str
    page: Page | None

    @classmethod
    def open(cls, access: Access, item: str) -> Self:
        access.require(Level.SUGGEST, item.partition("/")[0])
        lock_account(access.owner)
        return cls(access, item, find_page(access, item))

    @property
    def source(self) -> str:
        return self.item.partition("/")[0]

    @property
    def text(self) -> str:
        if self.page is None:
            raise no_such_page(self.item)
        return self.page.markdown

    @property
    def shown_text(self) -> str:
        """What get_page gives this caller, who may be one that suggests without seeing the private parts."""
        return shown_to(self.access, self.page).markdown if self.page else ""

    def with_private_parts(self, markdown: str) -> str:
        """An edit of `shown_text`, applied to the stored text so that it keeps what the caller cannot see."""
        if self.page is None or self.access.sees_private(self.source):
            return markdown
        read_new(markdown)
        try:
            return grammar.merge(self.shown_text, self.text, markdown)
        except grammar.GrammarError:
            # It rewrites a line that has a private part. A refusal would reveal that, and the owner reviews the diff.
            return grammar.frontmatter.split(self.text).with_body(grammar.frontmatter.split(markdown).body)

    def edit_to(self, markdown: str) -> Edit:
        return self.edit_to_state(page_state(markdown, self._attached(read_new(markdown).files)))

    def edit_to_state(self, state: State | None) -> Edit:
        return (
            replace(PAGE.unchanged(self.page), after=state)
            if self.page
            else Edit(PAGE, self.item, self.source, None, state)
        )

    def save(self, markdown: str, *, action: str) -> PageWritten:
        edit = self.edit_to(markdown)
        outcome = commit(self.access, [edit], action=action)
        return PageWritten(**outcome.as_fields(*self._warnings(markdown)), **self.name_and_hash(edit, outcome))

    def commit(self, edit: Edit, *, action: str) -> PageWritten:
        outcome = commit(self.access, [edit], action=action)
        return PageWritten(**outcome.as_fields(), **self.name_and_hash(edit, outcome))

    def change(self, rewrite: Callable[[str], str], *, action: str) -> PageWritten:
        """Apply one of the grammar's edits to a page that exists."""
        with grammar_refusals():
            markdown = rewrite(self.text)
        return self.save(markdown, action=action)

    def name_and_hash(self, edit: Edit, outcome: Outcome) -> dict[str, Any]:
        standing = edit.after if outcome.status == "saved" else edit.before
        hash = None if standing is None else PAGE.version(standing)
        seen = None if self.page is None and standing is None else Seen(self.item, hash or "")
        if self.page and not self.access.sees_private(self.source):
            hash = hash_shown(self.access, self.page)
        return {"source": self.source, "slug": self.item.partition("/")[2], "hash": hash, "seen": seen}

    def require_hash(self, hash: str) -> None:
        """An empty hash expects no page."""
        if hash != (hash_shown(self.access, self.page) if self.page else ""):
            raise Conflict(
                _("“%(page)s” is not the version that this hash names. Read it again and redo the change.")
                % {"page": self.item}
            )

    def _warnings(self, markdown: str) -> tuple[str, ...]:
        """Those of the form that the caller gets. The stored text's would tell of its private parts."""
        if self.page and not self.access.sees_private(self.source):
            markdown = cleaned(markdown, self.access.owner.zone)
        return read(markdown).warnings

    def _attached(self, listed: tuple[str, ...]) -> list[str]:
        # An id that was inert stays so: otherwise the owner's next edit would attach what an agent planted.
        attached = self.page.files if self.page else []
        inert = set(read_head(self.page.markdown).files) if self.page and listed else set()
        return [id for id in listed if id in attached or (id not in inert and _sees_file(self.access, id))]


def put_page(access: Access, *, source: str, slug: str, markdown: str, hash: str | None = None) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    _require_safe_overwrite(draft, markdown, hash)
    written = draft.save(draft.with_private_parts(markdown), action="put_page")
    return written.model_copy(update={"warnings": [*written.warnings, *_dropped_past(draft, markdown, hash)]})


def put_pages(access: Access, *, pages: list[NewPage]) -> PagesWritten:
    require_batch(pages, name="pages", most=settings.ONESELF_BATCH_PAGES)
    edits: dict[str, tuple[Draft, Edit]] = {}
    warnings: list[str] = []
    for number, new in enumerate(pages, 1):
        try:
            draft = Draft.open(access, page_id(new.source, new.slug))
            if draft.item in edits:
                raise Invalid(_("“%(page)s” is in the batch twice. Keep one.") % {"page": draft.item})
            _require_safe_overwrite(draft, new.markdown, new.hash)
            edits[draft.item] = draft, draft.edit_to(draft.with_private_parts(new.markdown))
        except Refusal as refusal:
            message = _("Page %(number)s: %(problem)s Nothing was saved.")
            raise type(refusal)(message % {"number": number, "problem": refusal.message}) from refusal
        warnings += [
            f"{draft.item}: {warning}"
            for warning in (*read(new.markdown).warnings, *_dropped_past(draft, new.markdown, new.hash))
        ]
    outcome = commit(access, [edit for _draft, edit in edits.values()], action="put_pages")
    hashes = [PageHash(**draft.name_and_hash(edit, outcome)) for draft, edit in edits.values()]
    return PagesWritten(**outcome.as_fields(*warnings), pages=hashes)


def edit_page(access: Access, *, source: str, slug: str, hash: str, edits: list[Replacement]) -> PageWritten:
    require_batch(edits, name="edits", most=MOST_REPLACEMENTS)
    draft = Draft.open(access, page_id(source, slug))
    if draft.page is None:
        raise no_such_page(draft.item)
    markdown = draft.shown_text
    draft.require_hash(hash)
    for number, edit in enumerate(edits, 1):
        first = markdown.find(edit.search)
        if first < 0:
            problem = _("Edit %(number)s: its “search” text is not in the page. Copy it exactly from get_page.")
            raise Invalid(problem % {"number": number})
        if markdown.find(edit.search, first + 1) >= 0:
            problem = _("Edit %(number)s: its “search” text occurs more than once. Include more of the text around it.")
            raise Invalid(problem % {"number": number})
        markdown = markdown.replace(edit.search, edit.replace, 1)
    return draft.save(draft.with_private_parts(markdown), action="edit_page")


def delete_page(access: Access, *, source: str, slug: str) -> PageWritten:
    draft = Draft.open(access, page_id(source, slug))
    if draft.page is None:
        raise no_such_page(draft.item)
    return draft.commit(draft.edit_to_state(None), action="delete_page")


def _require_safe_overwrite(draft: Draft, markdown: str, hash: str | None) -> None:
    # A retry of a write that went through carries a stale hash, and is no conflict.
    if draft.page and draft.shown_text == markdown:
        return
    if hash is not None:
        draft.require_hash(hash)
    elif draft.page:
        old, new = read(draft.shown_text), read_new(markdown)
        facts = {fact.id for fact in old.facts} - {fact.id for fact in new.facts}
        entries = {entry.id for entry in old.timeline} - {entry.id for entry in new.timeline}
        if facts or entries:
            raise Conflict(
                _(
                    "This would drop %(facts)s facts and %(entries)s timeline entries from “%(page)s”. "
                    "Read the page, keep what should stay, and pass its hash."
                )
                % {"facts": len(facts), "entries": len(entries), "page": draft.item}
            )


def _dropped_past(draft: Draft, markdown: str, hash: str | None) -> list[str]:
    """Only a warning, because a program that knows nothing of past facts could always overwrite such a page."""
    if hash is not None:
        return []
    dropped = {fact.id for fact in read(draft.shown_text).past_facts} - read(markdown).facts_by_id.keys()
    return [f"This drops {len(dropped)} past fact(s). get_versions has the text that held them."] if dropped else []


def _sees_file(access: Access, id: str) -> bool:
    return any(kind.is_attachable and kind.recognises(id) and kind.is_visible(access, id) for kind in kinds())
