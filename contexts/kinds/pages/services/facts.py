"""The `remember` and `forget` operations."""

from dataclasses import replace
from typing import Literal

from accounts.quotas import lock_account
from contexts import grammar
from contexts.changes.services.commit import Outcome
from contexts.core.access import Access, Level
from contexts.core.arguments import require_batch, require_text
from contexts.core.names import clean_name, grammar_refusals
from contexts.core.results import Internal, Result, Seen, Written
from contexts.core.vector import Vector
from contexts.kinds.pages.models import Fact
from contexts.kinds.pages.search_entries import fact_text
from contexts.kinds.pages.selectors.facts import facts_with_ids, find_fact
from contexts.kinds.pages.services.fact_destination import Default, Destination, destination_of, writer_of
from contexts.kinds.pages.services.fact_edits import DEFAULT_SLUG, FactEdits
from contexts.kinds.pages.services.fact_replacement import Recorded, record_fact
from contexts.kinds.pages.services.pages import PageWritten
from contexts.kinds.pages.text import today
from contexts.search.related import maybe_outdated
from contexts.search.topics import Topic

MOST_RELATED = 8
MOST_REPLACED = 50
LONGEST_RELATED_TEXT = 300


class Related(Result):
    id: str
    kind: str
    text: str
    since: str | None
    seen: Internal[Seen]


class Remembered(Written):
    id: str
    source: str
    # Says so if the fact was filed in a sensitive source.
    notice: str | None = None
    # The statement that this one ended: under its key, or else the first of `replaces`.
    replaced: str | None = None
    related: list[Related] = []
    seen: Internal[list[Seen]] = []


def remember(
    access: Access,
    *,
    statement: str,
    source: str = Default.SOURCE,
    slug: str = DEFAULT_SLUG,
    entity: str = "",
    confidence: float | None = None,
    valid_until: str | None = None,
    id: str | None = None,
    key: str = "",
    quote: str = "",
    since: str | None = None,
    replaces: list[str] | None = None,
    always: bool = False,
    topic: Topic | None = None,
    project: str | None = None,
    vector: Vector | None = None,
) -> Remembered:
    require_text(statement, name="statement")
    for name, text in (("entity", entity), ("key", key), ("quote", quote)):
        require_text(text, name=name, may_be_blank=True)
    access = access.in_project(project)
    with grammar_refusals():
        fact = grammar.Fact(
            id=id or grammar.new_fact_id(),
            statement=statement.strip(),
            entity=entity,
            confidence=confidence,
            valid_until=valid_until or None,
            key=key,
            quote=quote,
            since=grammar.clean_date(since) if since else None,
            always=always,
            topic=str(topic or ""),
            only_in_project=access.project,
        )
        grammar.field_values(replace(fact, statement=statement))
    lock_account(access.owner)
    if replaces:
        require_batch(replaces, name="replaces", most=MOST_REPLACED)
    replaced = [find_fact(access, old_id) for old_id in replaces or ()]
    destination = destination_of(access, fact, source=source, slug=slug, replaced=replaced, vector=vector)
    if destination.is_blind:
        # A refusal of the caller's own id would tell it that the id is taken.
        fact, id = replace(fact, id=grammar.new_fact_id()), None
    fact = replace(fact, filed=destination.is_filed)
    edits = FactEdits(destination.access)
    recorded = record_fact(edits, fact, destination, replaced=replaced, has_own_id=bool(id))
    return _commit(access, edits, fact, destination, recorded, vector)


def forget(
    access: Access,
    *,
    id: str,
    source: str | None = None,
    slug: str | None = None,
    outcome: Literal["wrong", "ended"] = "wrong",
) -> PageWritten:
    if named := id.rpartition("#")[0].partition("/")[0] or source:
        access.for_project_facts().require(Level.SUGGEST, clean_name(named))
    lock_account(access.owner)
    fact = find_fact(access, id, source=source, slug=slug)
    edits = FactEdits(writer_of(access, fact))
    if outcome == "wrong":
        edits.remove(fact)
    else:
        edits.end(fact, on=fact.ended or max(today(access.owner), fact.since))
    return edits.commit_page(fact.item, action="forget")


def _commit(
    access: Access,
    edits: FactEdits,
    fact: grammar.Fact,
    destination: Destination,
    recorded: Recorded,
    vector: Vector | None,
) -> Remembered:
    id, source, seen, warnings = recorded.id, destination.source, recorded.seen, recorded.warnings
    if edits.is_empty and not destination.is_blind:
        return Remembered(status="duplicate", id=id, source=source, warnings=warnings, seen=seen)
    hits = _related(access, fact, recorded, vector)
    outcome = edits.commit(action="remember", vectors=None if vector is None else {fact_text(fact): vector})
    if destination.is_blind:
        outcome = replace(outcome, status="saved") if outcome.status == "unchanged" else outcome
    else:
        warnings += edits.warnings(id.partition("#")[0])
        id = _suggested_id(outcome, fact, id) if outcome.status == "pending" else id
        seen += [Seen(id)] if outcome.status == "saved" else []
    return Remembered(
        **outcome.as_fields(*warnings),
        id=id,
        source=source,
        notice=_filing_notice(destination),
        replaced=recorded.ended[0].statement if recorded.ended else None,
        related=hits,
        seen=seen,
    )


def _filing_notice(destination: Destination) -> str | None:
    if not destination.is_filed:
        return None
    readers = "which you cannot read" if destination.is_blind else "which fewer agents can read"
    return f"It goes to “{destination.source}”, {readers}. The person can move it to their profile."


def _related(access: Access, fact: grammar.Fact, recorded: Recorded, vector: Vector | None) -> list[Related]:
    """Facts under the same key in other sources come first."""
    leading = [_as_related(row.public_id, "fact", fact_text(row), row) for row in recorded.rivals]
    hits = maybe_outdated(
        access,
        statement=fact.statement,
        entity=fact.entity.strip(),
        vector=vector,
        kinds=["fact", "page", "timeline"],
        limit=MOST_RELATED,
        exclude=[recorded.id, *(row.public_id for row in (*recorded.ended, *recorded.rivals))],
    )
    rows = facts_with_ids(access, [hit.id for hit in hits])
    others = [
        _as_related(hit.id, hit.kind, hit.text, rows.get(hit.id))
        for hit in hits
        if hit.kind != "fact" or hit.id in rows
    ]
    return [*leading, *others][:MOST_RELATED]


def _as_related(id: str, kind: str, text: str, row: Fact | None) -> Related:
    return Related(id=id, kind=kind, text=text[:LONGEST_RELATED_TEXT], since=row.since if row else None, seen=Seen(id))


def _suggested_id(outcome: Outcome, fact: grammar.Fact, id: str) -> str:
    """A repeated suggestion answers with the id that it was given the first time."""
    item = id.partition("#")[0]
    for change in outcome.changes:
        if change.item == item and change.summary:
            same = (one for one in change.summary["added"] if one["statement"] == fact.statement and not one["ended"])
            return next((f"{item}#{one['id']}" for one in same), id)
    return id
