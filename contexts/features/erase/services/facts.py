"""Erasing one fact: every version and suggestion that holds it is rewritten as if it had never been said."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from django.db.models import Q, QuerySet
from django.db.models.fields.json import KT

from accounts.quotas import charge, lock_account
from contexts import grammar
from contexts.changes.models import Change
from contexts.changes.services.commit import commit, size_of
from contexts.changes.services.purge import drop_changes
from contexts.changes.signals import content_changed, fact_erased
from contexts.core.access import Access
from contexts.core.kind import Edit, State, no_such_item
from contexts.features.erase.services.items import history_of
from contexts.grammar.lines import escape
from contexts.kinds.pages.kind import PAGE
from contexts.kinds.pages.models import Fact, Page
from contexts.kinds.pages.selectors.moves import former_names
from contexts.kinds.pages.text import hash_of, read
from contexts.search.models import Passage

MOST_LISTED = 20

Scrub = Callable[[str, str], str]


@dataclass(frozen=True)
class Trace:
    """A fact through time."""

    # Its page, then the names that the page had before.
    items: list[str]
    fact_id: str
    # Every wording that it has had, the latest first.
    statements: list[str]


def trace_fact(access: Access, *, id: str) -> Trace:
    """It need not be on its page any more: a forgotten fact is still in the page's history."""
    item, _, fact_id = id.partition("#")
    items = [item, *former_names(access.owner, item)]
    texts = (text for name in items for text in _texts_of(access, name))
    statements = dict.fromkeys(fact.statement for text in texts for fact in read(text).facts if fact.id == fact_id)
    if not statements:
        raise no_such_item(id)
    return Trace(items, fact_id, list(statements))


def forgotten_facts(access: Access, *, item: str) -> list[grammar.Fact]:
    """Those that `forget` took off the page most lately."""
    forgotten: dict[str, grammar.Fact] = {}
    for change in history_of(access, id=item).filter(action="forget", suggestion=None).order_by("-pk")[:MOST_LISTED]:
        before, after = (read(state["markdown"]).facts if state else () for state in (change.before, change.after))
        forgotten |= {fact.id: fact for fact in set(before) - set(after)}
    return list(forgotten.values())


def echoes_of(access: Access, trace: Trace) -> list[str]:
    """The live items that say the same words in their own right. Erasing the fact leaves them."""
    access.require_owner()
    same_words = Q(*(Q(text__contains=statement) for statement in trace.statements), _connector=Q.OR)
    passages = Passage.objects.filter(same_words, owner=access.owner).exclude(
        entry_id=f"{trace.items[0]}#{trace.fact_id}"
    )
    return list(passages.order_by("item").values_list("item", flat=True).distinct()[:MOST_LISTED])


def erase_fact(access: Access, *, id: str) -> None:
    lock_account(access.owner)
    trace = trace_fact(access, id=id)
    scrub = _scrubber(access, trace)
    pages = Page.with_deleted.filter(_holding(trace, "markdown") | Q(public_id__in=trace.items), owner=access.owner)
    for page in pages.iterator(chunk_size=20):
        markdown = scrub(page.public_id, page.markdown)
        if page.deleted_at:
            pages.filter(pk=page.pk).update(markdown=markdown, hash=hash_of(markdown))
        elif markdown != page.markdown:
            state = PAGE.state_of(page)
            edit = Edit(PAGE, page.public_id, page.source, state, state | {"markdown": markdown})
            commit(access, [edit], action="erase", within_quota=False)
    changes = Change.objects.filter(owner=access.owner, kind=PAGE.name)
    holding = changes.alias(was=KT("before__markdown"), now=KT("after__markdown"))
    rewritten = _rewrite(access, holding.filter(_holding(trace, "was", "now") | Q(item__in=trace.items)), scrub)
    content_changed.send(Change, owner_id=access.owner.pk, items=sorted(rewritten | {*trace.items}))
    fact_erased.send(Fact, owner=access.owner, statements=trace.statements)


def _texts_of(access: Access, item: str) -> Iterator[str]:
    changes = history_of(access, id=item).filter(kind=PAGE.name).order_by("-pk")
    yield from Page.with_deleted.filter(owner=access.owner, public_id=item).values_list("markdown", flat=True)
    for states in changes.values_list("after", "before").iterator(chunk_size=20):
        yield from (state["markdown"] for state in states if state)


def _holding(trace: Trace, *columns: str) -> Q:
    spellings = {spelling for statement in trace.statements for spelling in (statement, escape(statement))}
    return Q(*((f"{column}__contains", spelling) for column in columns for spelling in spellings), _connector=Q.OR)


def _scrubber(access: Access, trace: Trace) -> Scrub:
    """A fact that was moved, or suggested twice, has other ids too, so its words are what find it."""
    live = Fact.objects.filter(owner=access.owner, statement__in=trace.statements)
    spared = set(live.values_list("public_id", flat=True))

    @lru_cache(maxsize=4)  # a change's `before` is the `after` of the one before it
    def scrub(item: str, markdown: str) -> str:
        for fact in read(markdown).facts:
            is_echo = fact.statement in trace.statements and f"{item}#{fact.id}" not in spared
            if is_echo or (item in trace.items and fact.id == trace.fact_id):
                markdown = grammar.remove_fact(markdown, fact.id)
        return markdown

    return scrub


def _rewrite(access: Access, changes: QuerySet[Change], scrub: Scrub) -> set[str]:
    """Returns the items whose history changed."""

    def scrubbed(change: Change, state: State | None) -> State | None:
        return state and state | {"markdown": scrub(change.item, state["markdown"])}

    items, emptied, freed = set(), [], 0
    for change in changes.order_by("item", "pk").iterator(chunk_size=20):
        before, after = scrubbed(change, change.before), scrubbed(change, change.after)
        if (before, after) == (change.before, change.after):
            continue
        items.add(change.item)
        if before == after or (change.suggestion_id and before is None and change.action == "remember"):
            emptied.append(change.pk)
            continue
        freed += change.size - size_of(after)
        Change.objects.filter(pk=change.pk).update(
            before=before, after=after, version=PAGE.version(after) if after else "", size=size_of(after)
        )
    charge(access.owner.pk, size=-freed)
    drop_changes(access.owner, Change.objects.filter(owner=access.owner, pk__in=emptied))
    return items
