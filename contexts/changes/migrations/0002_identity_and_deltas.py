"""The columns only. `pages.0005_convert_history` fills them."""

from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("changes", "0001_initial")]

    operations = [
        migrations.AddField("change", "identity", models.CharField(default="", max_length=170), preserve_default=False),
        migrations.AddField("change", "moved_from", models.CharField(blank=True, max_length=170)),
        migrations.AddField("change", "delta", models.JSONField(null=True)),
        migrations.AddField("change", "snapshot", models.TextField(null=True)),
        migrations.AddField("change", "replay_cost", models.PositiveIntegerField(default=0)),
        migrations.AddField("change", "summary", models.JSONField(null=True)),
        migrations.AddField("suggestion", "meaning", models.CharField(blank=True, max_length=64)),
        migrations.AddIndex("change", models.Index(fields=["owner", "identity", "id"], name="change_by_identity")),
        migrations.AddIndex(
            "change",
            models.Index(fields=["owner", "moved_from"], condition=~models.Q(moved_from=""), name="change_by_old_name"),
        ),
    ]
