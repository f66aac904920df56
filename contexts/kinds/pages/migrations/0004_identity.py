from typing import Any

import django.contrib.postgres.fields
from django.conf import settings
from django.db import migrations, models

import accounts.tenancy
import contexts.kinds.pages.models


def _change(on_delete: Any) -> Any:
    return models.ForeignKey("changes.change", on_delete, null=True, related_name="+")


class Migration(migrations.Migration):
    dependencies = [
        ("pages", "0003_date_old_facts"),
        ("changes", "0002_identity_and_deltas"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        # A default that the database computes gives each existing page its own.
        migrations.AddField(
            "page",
            "identity",
            models.CharField(
                max_length=40,
                db_default=models.Func(
                    template="'page_' || left(md5(random()::text), 20)", output_field=models.CharField()
                ),
            ),
        ),
        migrations.AlterField(
            "page", "identity", models.CharField(max_length=40, default=contexts.kinds.pages.models.new_page_identity)
        ),
        migrations.RemoveConstraint("page", "page_unique"),
        migrations.AddConstraint(
            "page", models.UniqueConstraint(fields=("owner", "identity"), name="page_identity_unique")
        ),
        migrations.AddConstraint(
            "page",
            models.UniqueConstraint(
                fields=("owner", "public_id"), condition=models.Q(deleted_at=None), name="page_name_unique"
            ),
        ),
        migrations.AddIndex("page", models.Index(fields=["owner", "public_id"], name="page_by_name")),
        migrations.CreateModel(
            name="FactVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "owner",
                    models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, db_index=False, related_name="+"),
                ),
                ("fact", models.UUIDField()),
                ("page", models.CharField(max_length=40)),
                ("short_id", models.CharField(max_length=80)),
                ("statement", models.TextField()),
                ("text", models.TextField()),
                ("is_past", models.BooleanField(default=False)),
                ("claim", models.CharField(max_length=32)),
                ("slot", models.CharField(blank=True, max_length=32)),
                ("digest", models.CharField(max_length=32)),
                (
                    "author",
                    models.ForeignKey("accounts.actor", models.SET_NULL, null=True, db_index=False, related_name="+"),
                ),
                ("stated_at", models.DateTimeField()),
                ("vouched_by", django.contrib.postgres.fields.ArrayField(models.BigIntegerField(), default=list)),
                ("added_by", _change(models.SET_NULL)),
                ("removed_by", _change(models.CASCADE)),
                ("size", models.PositiveIntegerField()),
            ],
            options={
                "indexes": [
                    models.Index(fields=["owner", "fact"], name="fact_version_by_fact"),
                    models.Index(fields=["owner", "page", "short_id"], name="fact_version_by_id"),
                    models.Index(fields=["owner", "claim"], name="fact_version_by_claim"),
                ],
                "constraints": [accounts.tenancy.RowPolicy(name="pages_factversion_policy")],
            },
        ),
    ]
