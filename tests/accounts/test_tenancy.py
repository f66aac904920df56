import pytest
from django.apps import apps
from django.db import ProgrammingError, connection, transaction

from accounts.tenancy import all_owners_scope, owner_scope
from contexts.core.models import Source

# A request reads these before it knows its owner, or they belong to no owner. None may hold private text.
WITHOUT_POLICY = {
    "accounts": "users, their figures, and the work queue",
    "account": "email addresses",
    "admin": "Django's log of edits, which the console never writes",
    "auth": "roles",
    "contenttypes": "Django's list of models",
    "mfa": "credentials",
    "oauth": "credentials",
    "oauth2_provider": "credentials",
    "sessions": "credentials",
    "socialaccount": "credentials",
    "signup": "the sign-up policy and invitations",
    "files.Original": "says whose file an id is",
    "files.UploadLink": "credentials",
    "publicsite.Profile": "what a visitor is shown",
    "publicsite.ShareLink": "credentials",
    "moderation": "reports and the log, which hold only what was public",
    "grants.Grant": "credentials",
    "grants.ApiKey": "credentials",
}


def test_every_other_table_has_a_forced_policy(db):
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT relname FROM pg_class JOIN pg_policy ON polrelid = pg_class.oid"
            " WHERE relrowsecurity AND relforcerowsecurity"
        )
        guarded = {name for (name,) in cursor.fetchall()}
    open_tables = [
        model._meta.label
        for model in apps.get_models()
        if model._meta.db_table not in guarded
        and not {model._meta.app_label, model._meta.label} & WITHOUT_POLICY.keys()
    ]
    assert open_tables == []


def test_the_database_role_cannot_bypass_policies(db):
    with connection.cursor() as cursor:
        cursor.execute("SELECT rolsuper, rolbypassrls FROM pg_roles WHERE rolname = current_user")
        assert cursor.fetchone() == (False, False)


def test_a_query_that_forgets_its_filter_sees_one_owner(owner, stranger):
    assert not Source.objects.exists()
    with owner_scope(owner.pk):
        assert set(Source.objects.values_list("owner", flat=True)) == {owner.pk}
    with all_owners_scope():
        assert {owner.pk, stranger.pk} <= set(Source.objects.values_list("owner", flat=True))
    assert not Source.objects.exists()


def test_a_row_cannot_be_written_for_another_owner(owner, stranger):
    with pytest.raises(ProgrammingError, match="row-level security"), owner_scope(owner.pk):
        Source.objects.create(owner=stranger, name="planted")


def test_a_scope_does_not_outlive_its_block_inside_a_longer_transaction(owner):
    with transaction.atomic():
        with owner_scope(owner.pk):
            assert Source.objects.exists()
        assert not Source.objects.exists()


def test_scopes_of_two_owners_do_not_nest(owner, stranger):
    with owner_scope(owner.pk), pytest.raises(RuntimeError), owner_scope(stranger.pk):
        pass
