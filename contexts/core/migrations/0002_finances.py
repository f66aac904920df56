"""Gives each existing account the default source `finances`, unless it has one of that name."""

from typing import Any

from django.db import migrations
from django.utils import translation

from accounts.tenancy import all_owners_scope

PURPOSE = "Income, savings, debts and spending."


def add_finances(apps: Any, schema_editor: Any) -> None:
    source, actors = apps.get_model("sources", "Source"), apps.get_model("accounts", "Actor").objects
    with all_owners_scope():
        sources = []
        for actor, owner, language in actors.filter(kind="owner").values_list("pk", "owner", "owner__language"):
            with translation.override(language or None):
                purpose = translation.gettext(PURPOSE)
            sources.append(source(owner_id=owner, name="finances", purpose=purpose, created_by_id=actor))
        source.objects.bulk_create(sources, batch_size=1000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [("sources", "0001_initial")]

    operations = [migrations.RunPython(add_finances, migrations.RunPython.noop)]
