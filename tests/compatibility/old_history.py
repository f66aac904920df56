"""Puts an account's history back into the form that 0.1.0 stored, so that the migration can be run on it."""

from importlib import import_module

from django.apps import apps

from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.selectors.history import edits_of
from contexts.changes.storage import size_of
from contexts.kinds.pages.models import FactVersion

MIGRATION = import_module("contexts.kinds.pages.migrations.0005_convert_history")


def store_whole_states(owner):
    """For a history with no moved pages."""
    with owner_scope(owner.pk):
        FactVersion.objects.filter(owner=owner).delete()
        numbers = list(Change.objects.filter(owner=owner).order_by("-pk").values_list("pk", flat=True))
        # Newest first, since a change is read from those before it.
        for start in range(0, len(numbers), 50):
            changes = list(Change.objects.filter(pk__in=numbers[start : start + 50]))
            for change, edit in zip(changes, edits_of(changes), strict=True):
                whole = {"before": edit.before, "after": edit.after, "size": size_of(edit.after)}
                Change.objects.filter(pk=change.pk).update(
                    **whole, identity="", delta=None, snapshot=None, summary=None
                )
        recount(owner)


def migrate(owner):
    MIGRATION.convert_account(apps, owner)
