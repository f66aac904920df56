import csv
import io
from datetime import timedelta

import pytest
from asgiref.sync import async_to_sync
from django.urls import reverse
from django.utils import timezone

from accounts.tenancy import owner_scope
from grants.models import Receipt
from grants.receipts import spreadsheet
from tests.agents import agent_for

PLAN = {"source": "profile", "slug": "plan"}


def exported(client, **filters):
    @async_to_sync
    async def read(response):
        return b"".join([chunk async for chunk in response.streaming_content])

    return list(csv.DictReader(io.StringIO(read(client.get(reverse("receipts:export"), filters)).decode("utf-8-sig"))))


def test_each_receipt_names_the_version_that_was_given(owner, me, signed_in):
    reader = agent_for(owner, "*:read", label="读者")
    first = me.put_page(**PLAN, markdown="kayak one")["hash"]
    reader.search(query="kayak")
    second = me.put_page(**PLAN, markdown="kayak two")["hash"]
    reader.get_page(**PLAN)
    reader.whoami()
    assert [tuple(row.values())[1:] for row in exported(signed_in)] == [
        ("读者", "whoami", "", ""),
        ("读者", "get_page", "profile/plan", second),
        ("读者", "search", "profile/plan", first),
    ]


def test_filters(owner, me, signed_in):
    one, other = agent_for(owner, "*:read", label="One"), agent_for(owner, "*:read", label="Other")
    fact = me.remember(statement="Likes tea")["id"]
    me.put_page(**PLAN, markdown="Hi")
    one.recall()
    other.get_page(**PLAN)
    today = timezone.localdate()

    def agents(**filters):
        return [row[0].actor.label for row in signed_in.get(reverse("receipts:list"), filters).context["rows"]]

    assert agents() == agents(first_day=today - timedelta(days=1), last_day=today) == ["Other", "One"]
    assert agents(item="profile/facts") == agents(item=fact) == agents(agent=one.access.actor.pk) == ["One"]
    assert agents(operation="get_page") == ["Other"]
    assert agents(first_day=today + timedelta(days=1)) == []
    assert "Who has seen “profile/plan”" in signed_in.get(reverse("receipts:list"), {"item": "profile/plan"}).text
    assert [row["agent"] for row in exported(signed_in, item="profile/plan")] == ["Other"]
    assert signed_in.get(reverse("receipts:list"), {"last_day": "9999-12-31"}).status_code == 400


@pytest.mark.parametrize("label", ["=1+1", "+1", "-1", "@SUM(A1)", "＝1"])
def test_no_cell_can_start_a_formula(owner, me, signed_in, label):
    me.sources_add(id="-2")
    me.put_page(source="-2", slug="3", markdown="Hi")
    agent_for(owner, "*:read", label=label).list_pages()
    (row,) = exported(signed_in)
    assert (row["agent"], row["id"]) == ("'" + label, "'-2/3")


def test_an_export_loses_nothing_between_batches(owner, signed_in, monkeypatch):
    monkeypatch.setattr(spreadsheet, "RECEIPTS_AT_ONCE", 2)
    actor, now = agent_for(owner, "*:read").access.actor, timezone.now()
    with owner_scope(owner.pk):
        Receipt.objects.bulk_create(
            Receipt(owner=owner, actor=actor, operation=str(n), at=now - timedelta(seconds=n % 2)) for n in range(7)
        )
    assert [row["operation"] for row in exported(signed_in)] == list("6420531")


def test_a_stranger_sees_none_of_them(owner, stranger, client):
    agent_for(owner, "*:read").whoami()
    with owner_scope(owner.pk):
        url = reverse("receipts:receipt", args=[Receipt.objects.get().pk])
    client.force_login(stranger)
    assert (client.get(url).status_code, exported(client)) == (404, [])
    client.force_login(owner)
    assert client.get(url).status_code == 200
