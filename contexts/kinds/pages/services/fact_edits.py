"""Changes to several facts, on one page or more, that are committed together."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import count

from django.conf import settings

from contexts import grammar
from contexts.changes.services.commit import Outcome, commit
from contexts.core.access import Access
from contexts.core.kind import Edit
from contexts.core.names import grammar_refusals
from contexts.core.vector import Vector
from contexts.kinds.pages.kind import PageKind, page_state
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.services.pages import Draft, PageWritten
from contexts.kinds.pages.text import read, read_head

DEFAULT_SLUG = "facts"
PROJECTS_SLUG = "project-facts"
# More than the names of a fact's fields and a new heading take.
_MARKUP_BYTES = 256


class FactEdits:
    def __init__(self, access: Access) -> None:
        self.access = access
        self._drafts: dict[str, Draft] = {}
        self._texts: dict[str, str] = {}

    @property
    def is_empty(self) -> bool:
        return not self._texts

    def touches(self, source: str) -> bool:
        return any(self._draft(item).source == source for item in self._texts)

    def as_written(self, row: Fact) -> grammar.Fact:
        """With its date spelled out, so that the fact keeps it however it is edited."""
        draft = self._draft(row.item)
        return replace(read(draft.text).facts_by_id[row.short_id], since=row.since)

    def add(self, item: str, fact: grammar.Fact, *, other_lines: Sequence[str] = ()) -> str:
        """Returns the fact's full id."""
        with grammar_refusals():
            self._texts[item] = grammar.add_fact(self._text(item), fact, other_lines=other_lines)
        return f"{item}#{fact.id}"

    def add_where_room(
        self, item: str, fact: grammar.Fact, *, only_private: bool = False, other_lines: Sequence[str] = ()
    ) -> str:
        """Add it to the page or, if that is full, to the first of `item-2`, `item-3`… that is not."""
        size = (
            sum(len(value.encode()) for value in (*grammar.field_values(fact).values(), *other_lines)) + _MARKUP_BYTES
        )
        for number in count(1):
            name = item if number == 1 else f"{item}-{number}"
            text = self._text(name)
            if not text or (_fits(text, more=size) and not (only_private and read_head(text).tier != "private")):
                break
        return self.add(name, fact, other_lines=other_lines)

    def replace(self, row: Fact, fact: grammar.Fact) -> str:
        """If its page has no room for the change, the fact goes on in another. Returns its full id."""
        with grammar_refusals():
            text = grammar.replace_fact(self._text(row.item), row.short_id, fact)
        if _fits(text):
            self._texts[row.item] = text
            return f"{row.item}#{fact.id}"
        return self._add_elsewhere(row, fact, other_lines=self.remove(row))

    def end(self, row: Fact, *, on: str) -> str:
        return self.replace(row, replace(self.as_written(row), ended=on))

    def add_beside(self, row: Fact, fact: grammar.Fact) -> str:
        """On the row's page if there is room."""
        with grammar_refusals():
            text = grammar.add_fact(self._text(row.item), fact)
        if _fits(text):
            self._texts[row.item] = text
            return f"{row.item}#{fact.id}"
        return self._add_elsewhere(row, fact)

    def remove(self, row: Fact) -> list[str]:
        """Returns the fact's other lines, for a caller that adds it elsewhere."""
        text = self._text(row.item)
        self._texts[row.item] = grammar.remove_fact(text, row.short_id)
        return grammar.other_lines_of(text, row.short_id)

    def warnings(self, item: str) -> tuple[str, ...]:
        """Empty for a caller who gets the cleaned form, because they would tell of the page's private parts."""
        return read(self._text(item)).warnings if self.access.sees_private(self._draft(item).source) else ()

    def commit(self, *, action: str, vectors: Mapping[str, Vector] | None = None) -> Outcome:
        kind = PageKind(vectors)
        return commit(self.access, [replace(self._edit(item), kind=kind) for item in self._texts], action=action)

    def commit_page(self, item: str, *, action: str) -> PageWritten:
        """Commit, and answer as a write to this page does."""
        edit = self._edit(item)
        outcome = self.commit(action=action)
        return PageWritten(**outcome.as_fields(*self.warnings(item)), **self._draft(item).name_and_hash(edit, outcome))

    def _edit(self, item: str) -> Edit:
        draft, text = self._draft(item), self._text(item)
        if draft.page and len(text) < len(draft.text) and not _fits(draft.text):
            # An undo, or a lowered limit, can leave a page too large. It must still be able to lose facts.
            return draft.edit_to_state(page_state(text, draft.page.files))
        return draft.edit_to(text)

    def _add_elsewhere(self, row: Fact, fact: grammar.Fact, *, other_lines: Sequence[str] = ()) -> str:
        # The row's page may be private, so the fact must not land on one that others can read.
        item = default_page(row.source, project=row.project)
        return self.add_where_room(item, fact, only_private=True, other_lines=other_lines)

    def _draft(self, item: str) -> Draft:
        if item not in self._drafts:
            self._drafts[item] = Draft.open(self.access, item)
        return self._drafts[item]

    def _text(self, item: str) -> str:
        draft = self._draft(item)
        return self._texts.get(item, draft.text if draft.page else "")


def default_page(source: str, *, project: str = "") -> str:
    return f"{source}/{PROJECTS_SLUG if project else DEFAULT_SLUG}"


def _fits(text: str, *, more: int = 0) -> bool:
    return len(text.encode()) + more <= int(settings.ONESELF_PAGE_BYTES)
