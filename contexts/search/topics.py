"""The fixed subjects under which facts are grouped."""

from django.db import models
from django.utils.translation import pgettext_lazy


class Topic(models.TextChoices):
    """The index stores a topic as its position here, so add new ones at the end."""

    IDENTITY = "identity", pgettext_lazy("topic", "Who I am")
    INSTRUCTIONS = "instructions", pgettext_lazy("topic", "How to help me")
    PEOPLE = "people", pgettext_lazy("topic", "Family and friends")
    PETS = "pets", pgettext_lazy("topic", "Pets")
    HOME = "home", pgettext_lazy("topic", "Home")
    WORK = "work", pgettext_lazy("topic", "Work")
    LEARNING = "learning", pgettext_lazy("topic", "Learning")
    HEALTH = "health", pgettext_lazy("topic", "Health")
    MONEY = "money", pgettext_lazy("topic", "Money")
    FOOD = "food", pgettext_lazy("topic", "Food and drink")
    TRAVEL = "travel", pgettext_lazy("topic", "Travel and transport")
    TECHNOLOGY = "technology", pgettext_lazy("topic", "Technology")
    LEISURE = "leisure", pgettext_lazy("topic", "Sport and leisure")
    ROUTINE = "routine", pgettext_lazy("topic", "Daily life and plans")
