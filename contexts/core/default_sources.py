from django.utils.translation import gettext, gettext_noop

from accounts.models import User
from contexts.core.models import Source

DEFAULT_SOURCES = {
    "profile": gettext_noop("Who I am: background, people, tastes and how I like to be helped."),
    "career": gettext_noop("Work, skills, projects and education."),
    "health": gettext_noop("Conditions, medication, sleep, diet and exercise."),
    "finances": gettext_noop("Income, savings, debts and spending."),
    "notes": gettext_noop("Ideas, todos, goals and moments, in my own words."),
    "choices": gettext_noop("Decisions I have made, so that nobody has to ask twice."),
}


def add_default_sources(owner: User) -> None:
    Source.objects.bulk_create(
        Source(owner=owner, name=name, purpose=gettext(purpose), created_by=owner.actor)
        for name, purpose in DEFAULT_SOURCES.items()
    )
