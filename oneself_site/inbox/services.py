"""Accepting a suggested fact or note in the owner's own words."""

from dataclasses import dataclass, replace

from contexts import grammar
from contexts.changes.form_versions import FormVersion
from contexts.changes.selectors.suggestions import Proposal, Review
from contexts.changes.services.suggestions import Revision, accept
from contexts.core.access import Access
from contexts.core.arguments import require_text
from contexts.core.names import grammar_refusals
from contexts.kinds.notes.kind import NoteKind


@dataclass(frozen=True)
class Wording:
    """The words of one fact, or of a note if `fact` is None."""

    proposal: Proposal
    words: str
    fact: grammar.Fact | None = None


def wording_of(review: Review) -> Wording | None:
    """None unless the suggestion words exactly one fact or note, and can be accepted as it is."""
    found = []
    for proposal in review.proposals:
        summary = proposal.edit.kind.summarize(proposal.edit)
        if isinstance(proposal.edit.kind, NoteKind) and proposal.edit.before is None:
            found.append(Wording(proposal, proposal.text or ""))
        elif summary and not summary["other"]:
            current = [grammar.Fact(**fact) for fact in summary["added"] if not fact["ended"]]
            found += [Wording(proposal, fact.statement, fact) for fact in current]
        else:
            return None
    return found[0] if len(found) == 1 and not review.has_conflict else None


def accept_reworded(access: Access, *, id: str, wording: Wording, words: str) -> None:
    require_text(words, name="words")
    proposal, text = wording.proposal, words
    if fact := wording.fact:
        # The quote is the evidence for the agent's wording, and the confidence its opinion of it.
        reworded = replace(fact, statement=" ".join(words.split()), quote="", confidence=None)
        with grammar_refusals():
            text = grammar.replace_fact(proposal.text or "", fact.id, reworded)
    revision = Revision(text, FormVersion(proposal.version))
    accept(access, id=id, revisions={} if words == wording.words else {proposal.change.pk: revision})
