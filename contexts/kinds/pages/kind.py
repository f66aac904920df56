"""Pages as a kind of item. A state is `{"markdown": text}`, with `"attached"` when it attaches files."""

import re
from collections import Counter
from collections.abc import Iterable
from typing import Any
from urllib.parse import quote

from django.utils.translation import gettext, gettext_lazy

from accounts.addresses import absolute
from accounts.errors import Invalid
from accounts.models import Actor, User
from accounts.quotas import lock_account
from accounts.tenancy import owner_scope
from contexts import grammar
from contexts.changes import delta
from contexts.core.access import OWNERS_PAGES, Access, Tier
from contexts.core.briefing import Request, Section
from contexts.core.kind import Edit, Kind, MergeConflict, State
from contexts.core.results import Fetched
from contexts.kinds.pages.briefing import page_sections
from contexts.kinds.pages.deduplication import claim_of_fact
from contexts.kinds.pages.models import Fact, FactVersion, Page, new_page_identity
from contexts.kinds.pages.projection import delete_projections, rebuild_projections, update_projections
from contexts.kinds.pages.selectors.fetch import fetch_page_or_record
from contexts.kinds.pages.summary import differ_only_in_facts, summarize
from contexts.kinds.pages.text import hash_of, read, read_head, read_new

_GENERATED_ID = re.compile(r"\bfact_[0-9a-f]{10}\b")
_GENERATED_ID_LINE = re.compile(rf"^- id: {_GENERATED_ID.pattern}\r?\n  (?=\w+:)", re.MULTILINE)
_VARYING = re.compile(rf"{_GENERATED_ID.pattern}|^  since: .*|(?<=^  ended:).*|^## Past facts", re.MULTILINE)


def page_state(markdown: str, attached: Iterable[str] = ()) -> State:
    files = list(attached)
    return {"markdown": markdown, "attached": files} if files else {"markdown": markdown}


def text_of(state: State | None) -> str:
    return "" if state is None else str(state["markdown"])


class PageKind(Kind[Page]):
    name = "page"
    model = Page
    label = gettext_lazy("Page")
    plural_label = gettext_lazy("Pages")
    parts = {"fact": gettext_lazy("Facts"), "timeline": gettext_lazy("Timeline")}
    has_readable_id = True
    is_document = True
    empty = page_state("")
    text_field = delta_field = "markdown"
    identity_field = "identity"

    def recognises(self, id: str) -> bool:
        return "/" in id

    def new_identity(self, item: str) -> str:
        return new_page_identity()

    def state_of(self, row: Page) -> State:
        return page_state(row.markdown, row.files)

    def fill(self, row: Page, state: State, *, author: Actor | None) -> None:
        previous, row.markdown = row.markdown, state["markdown"]
        row.files = state.get("attached", [])
        update_projections(row, author=author, vectors=self.vectors, previous=previous)

    def clear(self, row: Page) -> None:
        delete_projections(row)

    def destroy(self, row: Page) -> None:
        FactVersion.objects.filter(owner_id=row.owner_id, page=row.identity).delete()
        super().destroy(row)

    def describe(self, state: State) -> str:
        """Without the ids that we made up for facts, which say nothing to a reader."""
        return _GENERATED_ID_LINE.sub("- ", state["markdown"])

    def fetch(self, access: Access, id: str) -> Fetched:
        return fetch_page_or_record(access, id)

    def path(self, item: str, *, root: str = OWNERS_PAGES) -> str:
        return f"{root}{quote(item)}/"

    def url(self, access: Access, item: str) -> str:
        return absolute(self.path(item, root=access.page_root))

    def tier(self, state: State) -> Tier:
        return Tier.named(read_head(state["markdown"]).tier)

    def with_text(self, state: State, text: str) -> State:
        return page_state(text, (id for id in read_new(text).files if id in state.get("attached", ())))

    def version(self, state: State) -> str:
        return hash_of(state["markdown"])

    def fingerprint(self, edit: Edit) -> list[str]:
        return [edit.item, *self._changed_lines(edit)]

    def meaning(self, owner: User, edit: Edit) -> list[str]:
        """For new facts, only what they claim, whatever their page, date or confidence."""
        old, new = read(text_of(edit.before)), read(text_of(edit.after))
        gone, added = ({claim_of_fact(owner, fact) for fact in facts} for facts in grammar.changed_facts(old, new))
        if added - gone and differ_only_in_facts(old, new):
            return sorted(added - gone)
        return [edit.item if edit.before is None else edit.identity, *self._changed_lines(edit)]

    def summarize(self, edit: Edit) -> dict[str, Any]:
        return summarize(text_of(edit.before), None if edit.after is None else text_of(edit.after))

    def _changed_lines(self, edit: Edit) -> list[str]:
        """The lines added and removed, so that a suggestion is still the same after the rest of the page changes."""
        hunks = delta.between(text_of(edit.before), text_of(edit.after))
        before, after = _lines(hunk.removed for hunk in hunks), _lines(hunk.added for hunk in hunks)
        changed = [*(f"-{line}" for line in before - after), *(f"+{line}" for line in after - before)]
        # When lines only moved, nothing above tells one such edit from another.
        lines = sorted(changed) or super().fingerprint(edit)[1:]
        # Ending or marking a fact adds the same line, whichever fact it is.
        gone, added = grammar.changed_facts(read(text_of(edit.before)), read(text_of(edit.after)))
        statements = {fact.statement for fact in added}
        return lines + sorted(f"~{fact.id}" for fact in gone if fact.statement in statements)

    def briefing(self, access: Access, request: Request) -> list[Section]:
        return page_sections(access, request)

    def merge_states(self, *, base: State, ours: State, theirs: State, theirs_wins: bool = False) -> State:
        texts = base["markdown"], ours["markdown"], theirs["markdown"]
        try:
            markdown = _with_added_facts(*texts) or grammar.merge(*texts, theirs_wins=theirs_wins)
            listed = read(markdown).files
        except grammar.GrammarError as error:
            raise MergeConflict(gettext(error.template) % error.params) from error
        except Invalid as error:
            raise MergeConflict(error.message) from error
        attached = {*ours.get("attached", ()), *theirs.get("attached", ())}
        return page_state(markdown, (id for id in listed if id in attached))

    def reindex_row(self, owner: User, row: Page) -> None:
        row.owner = owner
        rebuild_projections(row)


PAGE = PageKind()


def _lines(texts: Iterable[str]) -> Counter[str]:
    """Without what differs each time the same fact is suggested: a random id, the day, and a new heading."""
    lines = (line for text in texts for line in _VARYING.sub("", text).splitlines())
    return Counter(line for line in lines if line.strip())


def _with_added_facts(base: str, ours: str, theirs: str) -> str:
    """The merge, without reading whole pages, if all that `theirs` did is add facts with no key. Otherwise empty."""
    old, mine, new = read(base), read(ours), read(theirs)
    gone, added = grammar.changed_facts(old, new)
    if gone or not added or any(fact.key or fact.ended or fact.id in mine.facts_by_id for fact in added):
        return ""
    texts = list(grammar.fact_texts(new, {fact.id for fact in added}).values())
    if grammar.add_facts(base, current=texts) != theirs:
        return ""
    merged = grammar.add_facts(ours, current=texts)
    return merged if all(read(merged).facts_by_id.get(fact.id) == fact for fact in added) else ""


def recompute_expiries(*, owner: User, **_signal: Any) -> None:
    with owner_scope(owner.pk):
        lock_account(owner)
        dated = Fact.objects.filter(owner=owner, expires_at__isnull=False).values("page")
        for page in Page.objects.filter(owner=owner, pk__in=dated).order_by("pk"):
            page.owner = owner
            rebuild_projections(page)
