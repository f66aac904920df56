"""With 5,000 pages and 100,000 receipts, each of the owner's lists is paged and takes a fixed number of queries."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from accounts.tenancy import owner_scope
from contexts.changes.models import Change, Suggestion
from contexts.kinds.pages.models import Page
from grants.models import Receipt
from tests.agents import agent_for


def copy(row, count, **expressions):
    """Many rows like this one, made inside the database. An expression is SQL, in which `n` counts the copies."""
    columns = [field.column for field in row._meta.concrete_fields if not field.primary_key]
    names = ", ".join(f'"{column}"' for column in columns)
    values = ", ".join(expressions.get(column, f'"{column}"') for column in columns)
    table = row._meta.db_table
    with connection.cursor() as cursor:
        cursor.execute(
            f"INSERT INTO {table} ({names}) SELECT {values} FROM {table}, generate_series(1, %s) n WHERE id = %s",
            [count, row.pk],
        )


def test_lists_are_paged_with_pinned_query_counts(owner, signed_in):
    writer, asker = agent_for(owner, "*:write"), agent_for(owner, "*:suggest")
    writer.put_page(source="profile", slug="p0", markdown="Hi")
    for number in range(25):
        asker.put_page(source="profile", slug=f"new{number}", markdown="---\nvisibility: friend\n---\nHi")
    writer.get_page(source="profile", slug="p0")
    with owner_scope(owner.pk):
        name = "'profile/p' || n"
        copy(Page.objects.get(), 5000, public_id=name, identity="'page_' || n", slug="'p' || n")
        copy(Change.objects.applied().get(), 5000, item=name, identity="'page_' || n")
        copy(
            Receipt.objects.latest("pk"),
            100_000,
            items="ARRAY['profile/p' || mod(n, 5000)]",
            identities="ARRAY['page_' || mod(n, 5000)]",
        )
        assert Suggestion.objects.count() == 25

    pinned = {
        "/app/": 23,
        "/app/inbox/": 33,
        "/app/activity/": 14,
        f"/app/activity/undo/{writer.access.actor.pk}/": 25,
        "/app/receipts/": 14,
        "/app/receipts/?item=profile/p7": 17,
        "/app/view-as/?tab=list_pages": 12,
    }
    counted = {}
    for path in pinned:
        with CaptureQueriesContext(connection) as queries:
            response = signed_in.get(path)
        counted[path] = len(queries)
        assert len(response.content) < 100_000
        assert 'rel="next"' in response.text or path in ("/app/", "/app/receipts/?item=profile/p7")
    assert counted == pinned
