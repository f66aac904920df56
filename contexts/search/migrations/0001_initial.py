import django.contrib.postgres.fields
import django.db.models.deletion
import pgvector.django.halfvec
from django.conf import settings
from django.db import migrations, models

import accounts.tenancy


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Passage",
            fields=[
                ("id", models.BigAutoField(primary_key=True, serialize=False)),
                ("item", models.TextField()),
                ("item_key", models.BigIntegerField()),
                ("entry_id", models.TextField()),
                ("kind", models.TextField()),
                ("source", models.TextField()),
                ("title", models.TextField()),
                ("heading", models.TextField()),
                ("text", models.TextField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("retired", models.BooleanField()),
                ("wording_key", models.BigIntegerField()),
                ("details_key", models.BigIntegerField()),
                ("terms", django.contrib.postgres.fields.ArrayField(base_field=models.BigIntegerField(), size=None)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Posting",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "owner",
                        "term",
                        "passage",
                        "count",
                        blank=True,
                        editable=False,
                        primary_key=True,
                        serialize=False,
                    ),
                ),
                ("term", models.BigIntegerField()),
                ("count", models.SmallIntegerField()),
                (
                    "owner",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="search.passage",
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Signature",
            fields=[
                (
                    "pk",
                    models.CompositePrimaryKey(
                        "owner", "passage", blank=True, editable=False, primary_key=True, serialize=False
                    ),
                ),
                ("tier", models.SmallIntegerField()),
                ("retired", models.BooleanField()),
                ("source", models.TextField()),
                ("kind", models.TextField()),
                ("expires_at", models.DateTimeField(null=True)),
                ("traits", models.BinaryField()),
                ("model", models.TextField()),
                ("embedding", pgvector.django.halfvec.HalfVectorField(null=True)),
                (
                    "owner",
                    models.ForeignKey(
                        db_index=False,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "passage",
                    models.ForeignKey(
                        db_constraint=False,
                        db_index=False,
                        on_delete=django.db.models.deletion.DO_NOTHING,
                        related_name="+",
                        to="search.passage",
                    ),
                ),
            ],
        ),
        migrations.AddIndex(
            model_name="passage",
            index=models.Index(fields=["owner", "item_key", "id"], name="search_passage_item"),
        ),
        migrations.AddConstraint(
            model_name="passage",
            constraint=accounts.tenancy.RowPolicy(name="search_passage_policy"),
        ),
        migrations.AddConstraint(
            model_name="posting",
            constraint=accounts.tenancy.RowPolicy(name="search_posting_policy"),
        ),
        migrations.AddIndex(
            model_name="signature",
            index=models.Index(fields=["model"], name="search_signature_model"),
        ),
        migrations.AddConstraint(
            model_name="signature",
            constraint=accounts.tenancy.RowPolicy(name="search_signature_policy"),
        ),
        # Kept in the row and never compressed, so that a scan reads each vector where it lies.
        migrations.RunSQL(
            "ALTER TABLE search_signature ALTER embedding SET STORAGE PLAIN, ALTER traits SET STORAGE PLAIN",
            migrations.RunSQL.noop,
        ),
    ]
