"""The topic of each fact."""

from contexts.core.access import Access
from contexts.kinds.pages.visibility import visible_facts
from contexts.search.needs import FactNeeds
from contexts.search.topics import Topic


def fact_topics(access: Access) -> dict[str, Topic]:
    """By id: the topic that the page gives, or else the one worked out. A fact with neither is left out."""
    given = dict(visible_facts(access, include_past=True).values_list("public_id", "topic"))
    worked_out = FactNeeds(access).assess(list(given)).topics
    topics = zip(given.items(), worked_out, strict=True)
    known = {topic.value: topic for topic in Topic}
    return {id: topic for (id, own), other in topics if (topic := known.get(own, other))}
