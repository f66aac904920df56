from django.db import migrations, models


def add_text(model: str, name: str, field: "models.Field[str, str]") -> migrations.AddField:
    field.default = ""
    return migrations.AddField(model, name, field, preserve_default=False)


class Migration(migrations.Migration):
    dependencies = [("pages", "0001_initial")]

    operations = [
        migrations.RemoveField("fact", "digest"),
        migrations.RemoveField("timelineentry", "digest"),
        add_text("fact", "since", models.CharField(max_length=10)),
        add_text("fact", "ended", models.CharField(max_length=10, blank=True)),
        add_text("fact", "topic", models.TextField(blank=True)),
        add_text("fact", "project", models.TextField(blank=True)),
        migrations.AddField("fact", "always", models.BooleanField(default=False)),
        migrations.AddField("fact", "filed", models.BooleanField(default=False)),
        add_text("page", "projection_key", models.CharField(max_length=64, blank=True)),
    ]
