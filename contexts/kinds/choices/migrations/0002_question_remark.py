from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("choices", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="question",
            name="remark",
            field=models.TextField(blank=True, default=""),
        ),
    ]
