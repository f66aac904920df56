import django.contrib.postgres.fields
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

SEAL_THE_LOG = """
CREATE OR REPLACE FUNCTION moderation_refuse_edit() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN RAISE 'The moderation log can only be added to.'; END $$;
CREATE TRIGGER deed_sealed BEFORE UPDATE OR DELETE OR TRUNCATE ON moderation_deed
FOR EACH STATEMENT EXECUTE FUNCTION moderation_refuse_edit();
"""


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="DailyCalls",
            fields=[
                ("day", models.DateField(primary_key=True, serialize=False)),
                ("calls", models.PositiveBigIntegerField()),
                ("first_receipt", models.BigIntegerField()),
            ],
        ),
        migrations.CreateModel(
            name="Deed",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("moderator", models.CharField(max_length=30)),
                (
                    "action",
                    models.CharField(
                        choices=[
                            ("dismiss", "Dismissed a report"),
                            ("hide_page", "Hid a page"),
                            ("hide_site", "Hid a site"),
                            ("suspend", "Suspended an account"),
                            ("reinstate", "Reinstated"),
                            ("uphold", "Kept a decision"),
                            ("set_quota", "Set a quota"),
                            ("appoint", "Appointed a moderator"),
                            ("remove", "Removed a moderator"),
                            ("block", "Blocked a client"),
                            ("unblock", "Unblocked a client"),
                            ("set_signup", "Changed who may sign up"),
                            ("invite", "Made an invitation"),
                            ("withdraw", "Withdrew an invitation"),
                        ],
                        max_length=20,
                    ),
                ),
                ("target", models.TextField()),
                ("detail", models.TextField(blank=True)),
                ("decision_number", models.BigIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="Copy",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("item", models.CharField(max_length=170)),
                ("title", models.TextField()),
                ("text", models.TextField()),
                ("files", models.JSONField(default=list)),
                ("checksum", models.CharField(max_length=64)),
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
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "kind",
                    models.CharField(
                        choices=[
                            ("dismissal", "Report dismissed"),
                            ("page", "Page hidden"),
                            ("site", "Site hidden"),
                            ("suspension", "Account suspended"),
                        ],
                        max_length=10,
                    ),
                ),
                ("item", models.CharField(blank=True, max_length=170)),
                ("reason", models.TextField()),
                (
                    "fingerprint",
                    django.contrib.postgres.fields.ArrayField(
                        base_field=models.BigIntegerField(), default=list, size=None
                    ),
                ),
                (
                    "file_hashes",
                    django.contrib.postgres.fields.ArrayField(base_field=models.TextField(), default=list, size=None),
                ),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("lifted_at", models.DateTimeField(null=True)),
                ("is_news", models.BooleanField(default=True)),
                ("waiting_since", models.DateTimeField(null=True)),
                (
                    "copy",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="decisions",
                        to="moderation.copy",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="decisions",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Remark",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("by_owner", models.BooleanField()),
                ("text", models.TextField()),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "copy",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="remarks",
                        to="moderation.copy",
                    ),
                ),
                (
                    "decision",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="remarks", to="moderation.decision"
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Report",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "subject",
                    models.CharField(
                        choices=[("profile", "Profile"), ("page", "Page"), ("site", "Custom site")], max_length=10
                    ),
                ),
                ("item", models.CharField(blank=True, max_length=170)),
                (
                    "category",
                    models.CharField(
                        choices=[
                            ("spam", "Spam or a scam"),
                            ("impersonation", "Pretends to be someone else"),
                            ("harassment", "Harassment or hate"),
                            ("privacy", "Shows someone’s private information"),
                            ("illegal", "Illegal or stolen content"),
                            ("other", "Something else"),
                        ],
                        max_length=20,
                    ),
                ),
                ("details", models.TextField(blank=True)),
                ("name", models.CharField(max_length=100)),
                ("headline", models.CharField(blank=True, max_length=160)),
                ("has_gaps", models.BooleanField(default=False)),
                ("at", models.DateTimeField(default=django.utils.timezone.now)),
                ("copies", models.ManyToManyField(related_name="reports", to="moderation.copy")),
                (
                    "decision",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="reports",
                        to="moderation.decision",
                    ),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="reports", to=settings.AUTH_USER_MODEL
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="copy",
            constraint=models.UniqueConstraint(fields=("owner", "item", "checksum"), name="copy_unique"),
        ),
        migrations.AddConstraint(
            model_name="decision",
            constraint=models.UniqueConstraint(
                condition=models.Q(("lifted_at", None), models.Q(("kind", "dismissal"), _negated=True)),
                fields=("owner", "kind", "item"),
                name="decision_in_force_once",
            ),
        ),
        migrations.RunSQL([SEAL_THE_LOG], "DROP FUNCTION moderation_refuse_edit CASCADE"),
    ]
