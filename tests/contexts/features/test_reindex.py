import pytest

from accounts.models import Job
from accounts.tenancy import owner_scope
from contexts.features import reindex
from contexts.search.index import drop_item

pytestmark = pytest.mark.usefixtures("no_model")


def test_the_job_indexes_every_item_of_a_kind_in_turns(owner, me, run_jobs, monkeypatch):
    monkeypatch.setattr(reindex, "ITEMS_A_TURN", 2)
    ids = {me.capture_fragment(content=f"Walrus number {number}", type="idea")["id"] for number in range(5)}
    with owner_scope(owner.pk):
        for id in ids:
            drop_item(owner.pk, id)
    assert me.search(query="walrus")["results"] == []

    reindex.reindex_kind.enqueue(owner.pk, "note:0")
    run_jobs(owner, queue="bulk")

    assert {hit["id"] for hit in me.search(query="walrus")["results"]} == ids
    assert not Job.objects.filter(owner=owner, task="reindex_kind").exists()
