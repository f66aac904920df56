"""Suggestions as the inbox lists them."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from django.db.models import Q

from contexts.changes.display import ShownEdit, show
from contexts.changes.models import Change, Suggestion
from contexts.changes.selectors.suggestions import reviews, waiting
from contexts.core.access import Access, Tier
from contexts.kinds.pages.models import Page
from contexts.web.changes.sentences.edits import sentences_of
from contexts.web.changes.sentences.records import record_sentences
from contexts.web.changes.sentences.sentence import Sentence

MOST_LINES = 40


@dataclass
class ShownSuggestion:
    suggestion: Suggestion
    sentences: list[Sentence] = field(default_factory=list)
    # The source and tier of each page that the sentences are about.
    places: set[tuple[str, int]] = field(default_factory=set)
    # Each edit that is more than facts and events, with its item's path.
    edits: list[tuple[ShownEdit, str]] = field(default_factory=list)
    has_conflict: bool = False
    # The agents of the other waiting suggestions that say the same.
    twins: list[str] = field(default_factory=list)

    @property
    def is_shared(self) -> bool:
        """Whether any of it would not be private."""
        tiers = [*(tier for _source, tier in self.places), *(edit.new_tier for edit, _path in self.edits)]
        return any(tier not in (None, Tier.PRIVATE) for tier in tiers)


def show_suggestions(access: Access, found: Sequence[Suggestion]) -> list[ShownSuggestion]:
    """Facts and events are worded from the summaries stored with the changes, so their pages are not read."""
    shown = {suggestion.pk: ShownSuggestion(suggestion) for suggestion in found}
    changes = Change.objects.filter(owner=access.owner, suggestion__in=found).order_by("pk")
    rows = list(changes.values_list("suggestion", "identity", "item", "source", "summary"))
    # A page that a suggestion would make may have been made since, and the suggestion then joins it.
    wanted = Q(identity__in=[row[1] for row in rows]) | Q(public_id__in=[row[2] for row in rows])
    pages = Page.objects.filter(wanted, owner=access.owner).values_list("identity", "public_id", "source", "tier")
    places = {name: (source, tier) for identity, item, source, tier in pages for name in (identity, item)}
    read_whole = {number for number, *_page, summary in rows if not summary or summary["other"]}
    for number, identity, item, source, summary in rows:
        if summary and number not in read_whole:
            shown[number].sentences += record_sentences(summary)
            shown[number].places.add(places.get(identity) or places.get(item, (source, Tier.PRIVATE)))
    for review in reviews(access, [suggestion for suggestion in found if suggestion.pk in read_whole]):
        one = shown[review.suggestion.pk]
        for part in review.proposals:
            edit = show(part.edit, context=0, most=MOST_LINES)
            one.sentences += sentences_of(part.edit)
            one.edits.append((edit, part.path))
            if edit.new_tier == Tier.PRIVATE:
                one.places.add((part.edit.source, Tier.PRIVATE))
        one.has_conflict = review.has_conflict
    same = waiting(access).filter(meaning__in=[suggestion.meaning for suggestion in found if suggestion.meaning])
    twins = list(same.order_by("pk").values_list("pk", "meaning", "actor__label"))
    for number, one in shown.items():
        one.twins = [label for other, meaning, label in twins if meaning == one.suggestion.meaning and other != number]
    return list(shown.values())
