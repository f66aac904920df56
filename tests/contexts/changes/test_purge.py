from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.models import Usage
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from grants.models import Receipt
from oneself_site.tasks import tidy_account
from tests.agents import agent_for

pytestmark = pytest.mark.usefixtures("no_model")

PAGE = {"source": "career", "slug": "cv"}


def tidy(owner, *, days):
    with time_machine.travel(timezone.now() + timedelta(days=days)):
        tidy_account.handler(owner.pk, "")


def test_the_trash_lasts_thirty_days(owner, me):
    me.put_page(**PAGE, markdown="Compilers")
    me.delete_page(**PAGE)
    tidy(owner, days=29)
    assert me.restore_page(**PAGE)["status"] == "saved"
    me.delete_page(**PAGE)
    tidy(owner, days=31)
    assert me.restore_page(**PAGE)["error"] == "not_found"
    with owner_scope(owner.pk):
        assert not Change.objects.exists()


def test_a_deleted_source_goes_with_all_in_it_and_frees_its_name(owner, me):
    me.put_page(**PAGE, markdown="Compilers")
    me.put_page(source="profile", slug="kept", markdown="Tea")
    agent_for(owner, "career:suggest").put_page(source="career", slug="new", markdown="Suggested")
    me.sources_delete(id="career")
    tidy(owner, days=31)
    assert me.sources_add(id="career")["status"] == "saved"
    assert [page["slug"] for page in me.list_pages()["pages"]] == ["kept"]
    with owner_scope(owner.pk):
        assert list(Change.objects.values_list("item", flat=True)) == ["profile/kept"]


def test_a_runaway_agent_cannot_push_the_good_version_out(owner, me, settings):
    settings.ONESELF_VERSIONS_KEPT = 3
    with time_machine.travel(timezone.now() - timedelta(days=400)):
        good = me.put_page(**PAGE, markdown="Good")["hash"]
    for number in range(5):
        me.put_page(**PAGE, markdown=f"Bad {number}")
    tidy(owner, days=29)
    assert me.get_versions(**PAGE, hash=good)["markdown"] == "Good"
    tidy(owner, days=31)
    assert len(me.get_versions(**PAGE)["versions"]) == 3
    assert me.get_page(**PAGE)["markdown"] == "Bad 4"


def test_receipts_last_ninety_days(owner):
    agent_for(owner, "profile:read").who_am_i()
    for days, left in ((89, 1), (91, 0)):
        tidy(owner, days=days)
        with owner_scope(owner.pk):
            assert Receipt.objects.count() == left


def test_the_running_count_of_usage_equals_a_recount(owner, me):
    me.put_page(**PAGE, markdown="One\n\n## Facts\n- statement: Likes tea\n")
    me.remember(**PAGE, statement="Keeps bees")
    agent_for(owner, "career:suggest").add_tag(**PAGE, tag="x")
    usage = Usage.objects.filter(owner=owner).values_list("bytes", "passages")
    running = usage.get()
    tidy(owner, days=0)
    assert usage.get() == running
    assert running[1] == 3
