"""What a new person tells us, kept as the keyed facts and pinned pages that `who_am_i` leads with."""

from collections.abc import Mapping

from django.utils.translation import gettext_lazy as _

from contexts import grammar
from contexts.core.access import Access
from contexts.kinds.pages.services.facts import remember
from contexts.kinds.pages.services.pages import Draft

# The keys are those that `remember` tells agents to use, so that an agent's update replaces the fact.
STATEMENTS = {
    "name": _("Is called %(answer)s"),
    "home": _("Lives in %(answer)s"),
    "role": _("Occupation: %(answer)s"),
    "employer": _("Works or studies at %(answer)s"),
    "language": _("Prefers to be answered in %(answer)s"),
}

PAGES = {
    "style": ("profile/style", _("How to talk to me")),
    "preferences": ("profile/preferences", _("Likes and dislikes")),
    "skills": ("career/skills", _("Skills")),
    "background": ("profile/background", _("Background")),
}


def introduce(access: Access, answers: Mapping[str, str]) -> None:
    """An empty answer changes nothing. One for a page that exists is added to its end."""
    for key, statement in STATEMENTS.items():
        if answer := answers.get(key):
            remember(access, statement=statement % {"answer": answer}, key=key)
    for name, (item, title) in PAGES.items():
        if answer := answers.get(name, "").replace("\r\n", "\n"):
            draft = Draft.open(access, item)
            if draft.page is None:
                text = grammar.new_page(type=name, title=str(title), pinned=True, body=f"{answer}\n")
            else:
                text, answer = grammar.merge_frontmatter(draft.text, answer)
                text = text if answer in text else f"{text.rstrip()}\n\n{answer}\n"
            draft.save(text, action="put_page")
