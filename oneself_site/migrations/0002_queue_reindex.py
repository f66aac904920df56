"""Has the workers index what 0.1.0 stored again: facts gain dates and entities, and notes all their keywords."""

from typing import Any

from django.db import migrations
from django.utils import timezone


def queue_reindex(apps: Any, schema_editor: Any) -> None:
    job, now = apps.get_model("accounts", "Job"), timezone.now()
    jobs = [
        job(owner_id=owner_id, task="reindex_kind", key=f"{kind}:0", queue="bulk", resend_at=now)
        for owner_id in apps.get_model("accounts", "User").objects.values_list("pk", flat=True)
        for kind in ("page", "note", "choice")
    ]
    job.objects.bulk_create(jobs, batch_size=1000, ignore_conflicts=True)


class Migration(migrations.Migration):
    dependencies = [
        ("oneself_site", "0001_initial"),
        ("accounts", "0002_job_turn"),
        ("pages", "0005_convert_history"),
        ("search", "0003_signature_labels"),
    ]

    operations = [migrations.RunPython(queue_reindex, migrations.RunPython.noop)]
