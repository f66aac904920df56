"""Taking one change out of a fact that has been edited since, field by field."""

from copy import copy
from dataclasses import asdict, replace

from contexts import grammar
from contexts.kinds.pages.deduplication import slot_of_fact
from contexts.kinds.pages.models import FactVersion


def without_change(now: FactVersion, *, before: FactVersion, after: FactVersion) -> FactVersion:
    """`now` without what changed from `before` to `after`, as a copy that is never saved. Later edits win."""
    try:
        (fact, lines), (old, old_lines), (new, new_lines) = map(_parsed, (now, before, after))
        untouched = [name for name, value in asdict(fact).items() if value == getattr(new, name)]
        fact = replace(fact, **{name: getattr(old, name) for name in untouched})
        kept = [line for line in lines if line in old_lines or line not in new_lines]
        kept += [line for line in old_lines if line not in new_lines and line not in lines]
        page = grammar.parse(grammar.add_fact("", fact, other_lines=kept), slug="")
    except grammar.GrammarError:
        # A typed fact can hold a character that we refuse to write.
        return now
    merged = copy(now)
    merged.page, merged.text = before.page, grammar.fact_texts(page, {fact.id})[fact.id]
    merged.short_id, merged.is_past, merged.slot = fact.id, bool(fact.ended), slot_of_fact(now.owner, fact)
    return merged


def _parsed(version: FactVersion) -> tuple[grammar.Fact, list[str]]:
    """Its fields, and its other lines."""
    texts = [version.text]
    page = grammar.add_facts("", past=texts) if version.is_past else grammar.add_facts("", current=texts)
    other_lines = grammar.other_lines_of(page, version.short_id)
    return grammar.parse(page, slug="").facts_by_id[version.short_id], other_lines
