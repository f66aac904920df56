"""Making a page's text hold the facts that an undo has settled on."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from accounts.models import User
from contexts import grammar
from contexts.kinds.pages.deduplication import claim_of_fact, slot_of_fact
from contexts.kinds.pages.models import FactVersion
from contexts.kinds.pages.text import read


@dataclass
class PageFacts:
    """What one page must hold of the facts that the undo concerns."""

    # By short id, each with the change whose undoing puts it back, if it is not there now.
    wanted: dict[str, tuple[FactVersion, int | None]] = field(default_factory=dict)
    # The short id and claim of all their versions on this page. Those that are not wanted go.
    known: set[tuple[str, str]] = field(default_factory=set)
    # The changes whose undoing takes a fact off this page, or puts one on it.
    changes: set[int] = field(default_factory=set)


def with_facts(owner: User, text: str, facts: PageFacts) -> tuple[str, list[tuple[FactVersion, int]]]:
    """The text with these facts and none of their other versions. Also gives those that no longer fit."""
    document = read(text)
    replacements, missing = {}, []
    for short_id, claim in facts.known:
        fact = document.facts_by_id.get(short_id)
        if fact and claim_of_fact(owner, fact) == claim:
            replacements[short_id] = ""
    present = grammar.fact_texts(document, replacements.keys() & facts.wanted.keys())
    for short_id, (version, change) in facts.wanted.items():
        if present.get(short_id) == version.text:
            del replacements[short_id]
        elif short_id in present and bool(document.facts_by_id[short_id].ended) == version.is_past:
            replacements[short_id] = version.text
        else:
            missing.append((version, change))
    fitting, crowded_out = _fitting(owner, grammar.replace_facts(text, replacements), missing)
    # A fact that cannot be current again stays past.
    stuck = {version.claim for version, _change in crowded_out}
    taken = {version.short_id for version in fitting}
    for short_id in replacements.keys() - taken if stuck else ():
        fact = document.facts_by_id[short_id]
        if fact.ended and not replacements[short_id] and claim_of_fact(owner, fact) in stuck:
            del replacements[short_id]
    text = grammar.add_facts(
        grammar.replace_facts(text, replacements),
        current=[version.text for version in fitting if not version.is_past],
        past=[version.text for version in fitting if version.is_past],
    )
    return grammar.without_empty_fact_sections(text) if replacements else text, crowded_out


def _fitting(
    owner: User, text: str, missing: Sequence[tuple[FactVersion, int | None]]
) -> tuple[list[FactVersion], list[tuple[FactVersion, int]]]:
    if not missing:
        return [], []
    document = read(text)
    claims = {claim_of_fact(owner, fact) for fact in document.facts}
    slots = {slot_of_fact(owner, fact) for fact in document.facts if fact.key}
    fitting, crowded_out = [], []
    for version, change in sorted(missing, key=lambda pair: pair[0].pk):
        if not version.is_past and version.claim in claims:
            continue
        if version.short_id in document.facts_by_id or (not version.is_past and version.slot in slots):
            crowded_out += [(version, change)] if change else []
        else:
            fitting.append(version)
    return fitting, crowded_out
