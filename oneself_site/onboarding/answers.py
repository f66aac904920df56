"""Where the answers of the welcome page are kept: in the keyed facts and pinned pages that a briefing leads with."""

from django.utils.translation import gettext_lazy as _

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
