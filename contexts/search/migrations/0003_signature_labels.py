"""Adds the labels of facts. The embedding queue fills them in."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("search", "0002_signature_project")]

    operations = [
        # The column keeps its name.
        migrations.AlterField("signature", "traits", models.BinaryField(db_column="traits")),
        migrations.RenameField("signature", "traits", "attributes"),
        migrations.AddField("signature", "labels", models.BinaryField(null=True)),
        migrations.AddIndex(
            "signature",
            models.Index(
                fields=["kind"], condition=models.Q(kind="fact", labels=None), name="search_signature_unclassified"
            ),
        ),
    ]
