from dataclasses import replace

from accounts.models import Job, Usage
from accounts.tenancy import owner_scope
from contexts.core.access import Access, Tier
from contexts.search.backlog import BATCH
from contexts.search.index import Entry, drop_item, index_item, pending_embeddings
from contexts.search.models import Passage, Posting, Signature
from contexts.search.tasks import catch_up_embeddings
from tests.cast import access_for

PAGE = "profile/facts"


def facts(count):
    return [Entry(f"{PAGE}#fact_{number}", "fact", f"Owns stamp number {number}") for number in range(count)]


def index_facts(owner, entries, **options):
    with owner_scope(owner.pk):
        index_item(owner.pk, PAGE, **{"source": "profile", "tier": Tier.PRIVATE, **options}, entries=entries)


def pending(owner):
    with owner_scope(owner.pk):
        return pending_embeddings(Access.of_owner(owner), "profile")


def test_an_edit_is_found_by_old_and_new_words_but_not_by_removed_ones(plain_shelf):
    plain_shelf.put("notes/boats", Entry("notes/boats", "page", "I own a canoe and a raft"))
    plain_shelf.put("notes/boats", Entry("notes/boats", "page", "I own a canoe and a kayak"))

    assert plain_shelf.find("canoe") == plain_shelf.find("kayak") == ["I own a canoe and a kayak"]
    assert plain_shelf.find("raft") == []


def test_dropping_an_item_leaves_no_row_and_frees_its_quota(plain_shelf, owner):
    plain_shelf.put(PAGE, *facts(3), Entry(PAGE, "page", "A long story. " * 300))
    assert Usage.objects.get(owner=owner).passages == Passage.objects.count() > 4

    drop_item(owner.pk, PAGE)

    assert [model.objects.count() for model in (Passage, Signature, Posting)] == [0, 0, 0]
    assert Usage.objects.get(owner=owner).passages == 0


def test_a_page_with_only_a_title_is_found_by_it(plain_shelf):
    plain_shelf.put("notes/empty", Entry("notes/empty", "page", "", title="Sourdough"))

    assert [hit.id for hit in plain_shelf.hits("sourdough")] == ["notes/empty"]


def test_a_worker_embeds_a_backlog_and_then_only_what_is_new(owner, model, run_jobs):
    entries = facts(BATCH + 2)
    index_facts(owner, entries[:-1])
    assert pending(owner) == BATCH + 1
    run_jobs(owner, queue="embedding")
    assert pending(owner) == 0

    index_facts(owner, entries)

    assert pending(owner) == 1


def test_a_new_tier_or_id_keeps_the_vector_and_takes_effect(owner, model, run_jobs):
    index_facts(owner, facts(1))
    run_jobs(owner, queue="embedding")

    index_facts(owner, [replace(facts(1)[0], id=f"{PAGE}#renamed")], tier=Tier.PUBLIC)

    assert pending(owner) == 0
    with owner_scope(owner.pk):
        assert (Signature.objects.get().tier, Passage.objects.get().entry_id) == (Tier.PUBLIC, f"{PAGE}#renamed")


def test_a_ready_vector_needs_no_job(shelf, owner):
    shelf.note("Likes tea")
    assert not Job.objects.filter(owner=owner, queue="embedding").exists()

    shelf.note("Likes cake", embedded=False)
    assert Job.objects.filter(owner=owner, queue="embedding").exists()


def test_what_was_written_with_no_model_catches_up(owner, model, settings, run_jobs):
    settings.ONESELF_EMBEDDING_MODEL = "off"
    index_facts(owner, facts(2))
    settings.ONESELF_EMBEDDING_MODEL = "builtin"
    assert pending(owner) == 2

    catch_up_embeddings()
    run_jobs(owner, queue="embedding")

    assert pending(owner) == 0


def test_hidden_passages_are_not_counted_as_pending(shelf, owner):
    shelf.note("Open", tier=Tier.PUBLIC, embedded=False)
    shelf.note("Secret", embedded=False)

    assert pending_embeddings(access_for(owner, "notes:read:public"), "notes") == 1
    assert pending_embeddings(shelf.access, "notes") == 2


def test_deleting_an_account_takes_its_index_and_no_other(owner, stranger, no_model):
    for user in (owner, stranger):
        index_facts(user, facts(1))
    owner_id = owner.pk

    with owner_scope(owner_id):
        owner.delete()
        assert not Posting.objects.exists()
    with owner_scope(stranger.pk):
        assert Posting.objects.exists()
