from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("moderation", "0001_initial")]

    # The table keeps its name, so neither operation runs any SQL.
    operations = [
        migrations.AlterModelTable("Deed", "moderation_deed"),
        migrations.RenameModel("Deed", "AuditEntry"),
    ]
