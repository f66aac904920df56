import django.contrib.postgres.fields
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("grants", "0002_fact_flags")]

    operations = [
        migrations.AddField(
            "receipt", "identities", django.contrib.postgres.fields.ArrayField(models.TextField(), default=list)
        )
    ]
