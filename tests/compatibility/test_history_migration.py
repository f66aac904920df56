"""History as 0.1.0 stored it. The migration calls today's code, so these also pin what it makes of that history."""

import uuid

import pytest
from django.utils import timezone

from accounts.models import Usage
from accounts.quotas import recount
from accounts.tenancy import owner_scope
from contexts.changes.models import Change
from contexts.changes.selectors.suggestions import waiting
from contexts.changes.services.suggestions import accept
from contexts.features.erase.services.facts import erase_fact
from contexts.features.undo.services import undo_actor
from contexts.kinds.pages.models import FactVersion, Page
from contexts.kinds.pages.services.fact_review import confirm_fact, move_fact
from contexts.kinds.pages.text import hash_of
from tests.agents import agent_for
from tests.compatibility.old_history import MIGRATION, migrate, store_whole_states
from tests.contexts.features.erase.places import places_of
from tests.contexts.features.vault.lives import content_of

pytestmark = pytest.mark.usefixtures("no_model")


def test_a_killed_migration_goes_on_and_loses_nothing(owner, me, monkeypatch):
    agent = agent_for(owner, "*:write", label="Helper")
    agent.remember(statement="Earns 50,000", key="pay")
    pay = agent.remember(statement="Earns 60,000", key="pay")["id"]
    cello = agent.remember(statement="Plays cello", confidence=1)["id"]
    agent_for(owner, "*:suggest").remember(statement="Suggested")
    agent.remember(statement="Junk")
    agent.capture_fragment(content="A note", type="idea")
    with owner_scope(owner.pk):
        confirm_fact(me.access, id=cello)
        move_fact(me.access, id=pay, to="career/pay")
    before = content_of(owner, with_last_authors=True)
    store_whole_states(owner)

    monkeypatch.setattr(MIGRATION, "CHANGES_AT_ONCE", 3)
    with monkeypatch.context() as killed:
        batches = iter([MIGRATION.record_steps])
        killed.setattr(MIGRATION, "record_steps", lambda *arguments: next(batches)(*arguments))
        with pytest.raises(StopIteration):
            migrate(owner)
    migrate(owner)

    assert content_of(owner, with_last_authors=True) == before
    charged = Usage.objects.get(owner=owner).bytes
    with owner_scope(owner.pk):
        recount(owner)
        assert Usage.objects.get(owner=owner).bytes == charged
        assert [size for size in Change.objects.filter(kind="page").values_list("size", flat=True) if size > 400] == []
        accept(me.access, id=waiting(me.access).get().public_id)
        erase_fact(me.access, id=pay.replace("profile/facts", "career/pay"))
        undo_actor(me.access, actor=agent.access.actor)
    assert sorted(fact["statement"] for fact in me.recall()["facts"]) == ["Plays cello", "Suggested"]
    assert places_of(owner, "Earns") == set()


@pytest.mark.parametrize(("to", "earlier_name"), [("career/new", "profile/old"), ("profile/new", "profile/new")])
def test_an_old_move_becomes_one_page_with_all_its_versions(owner, me, to, earlier_name):
    """The first version stands for one that was purged: only the next change's `before` has it."""
    texts = [f"## Facts\n- id: lungs\n  statement: Has {word}\n" for word in ("asthma", "a cough", "a wheeze")]
    source, slug = to.split("/")
    me.put_page(source=source, slug=slug, markdown=texts[2])
    me.put_page(source="profile", slug="old", markdown=texts[2])
    move = {"action": "move_page", "batch": uuid.uuid4()}
    steps = [
        (earlier_name, texts[0], texts[1], {}),
        (earlier_name, texts[1], texts[2], {}),
        (to, None, texts[2], move),
        ("profile/old", texts[2], None, move),
    ]
    me.delete_page(source="profile", slug="old")
    with owner_scope(owner.pk):
        FactVersion.objects.all().delete()
        Change.objects.all().delete()
        for item, before, after, more in steps:
            states = {"before": before and {"markdown": before}, "after": after and {"markdown": after}}
            place = {"kind": "page", "item": item, "source": item.split("/")[0], "at": timezone.now()}
            Change.objects.create(
                owner=owner, actor=owner.actor, version=hash_of(after) if after else "", **states, **place, **more
            )

    migrate(owner)

    hashes = [version["hash"] for version in me.get_versions(source=source, slug=slug)["versions"]]
    assert [me.get_versions(source="profile", slug="old", hash=hash)["markdown"] for hash in hashes] == [
        texts[2],
        texts[2],
        texts[1],
    ]
    with owner_scope(owner.pk):
        assert Page.with_deleted.count() == 1
        erase_fact(me.access, id=f"{to}#lungs")
    assert places_of(owner, "asthma", "cough", "wheeze") == set()
