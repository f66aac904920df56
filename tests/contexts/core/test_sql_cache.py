from datetime import timedelta

import pytest
import time_machine
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import F
from django.utils import timezone
from hypothesis import given, settings
from hypothesis import strategies as st

from accounts.tenancy import all_owners_scope, owner_scope
from contexts.changes.models import Change
from contexts.core.access import Access, Role
from contexts.core.sql_cache import Clock, compiled, save
from contexts.kinds.pages.models import Page
from contexts.kinds.pages.services.pages import put_page
from tests.cast import rules_of

SLUGS = ["public", "recruiter", "private"]
IDS = [f"{source}/{slug}" for source in ("profile", "career") for slug in SLUGS]


def pages_named(access, ids):
    return access.visible(Page.objects.filter(public_id__any=ids).select_related("owner").order_by("pk"))


compiled_pages_named = compiled(pages_named)
rule = st.tuples(st.sampled_from(["profile", "career", "*"]), st.sampled_from(["none", "read"]), st.sampled_from(SLUGS))


@pytest.fixture
def pages(owner, stranger, no_model):
    for user in (owner, stranger):
        with owner_scope(user.pk):
            for source, slug in (item.split("/") for item in IDS):
                put_page(Access.of_owner(user), source=source, slug=slug, markdown=f"---\ntier: {slug}\n---\n")


@settings(max_examples=40)
@given(rules=st.lists(rule.map(":".join), max_size=3), ids=st.lists(st.sampled_from([*IDS, "it's \"%s"])))
def test_it_answers_each_caller_as_the_plain_queryset_does(pages, owner, stranger, rules, ids):
    # Without the row policy's help, so that a statement which kept its first owner would show.
    with all_owners_scope():
        for user in (owner, stranger):
            access = Access(owner=user, role=Role.AGENT, rules=rules_of(*rules))
            expected = list(pages_named(access, ids))

            found = compiled_pages_named(access, ids)

            assert [(page.pk, page.tags, page.updated_at, page.owner.handle) for page in found] == [
                (page.pk, page.tags, page.updated_at, user.handle) for page in expected
            ]
            assert compiled_pages_named.count(access, ids) == len(expected)
            assert compiled_pages_named.first(access, ids) == next(iter(expected), None)


def test_the_clock_is_read_on_every_run(pages, own):
    older = compiled(lambda access: access.visible(Page.objects.filter(created_at__lte=Clock())))
    assert older.count(own) == len(IDS)

    with time_machine.travel(timezone.now() - timedelta(days=1)):
        assert older.count(own) == 0


def test_a_time_that_would_be_frozen_is_refused(own):
    with pytest.raises(TypeError, match="Use Clock"):
        compiled(lambda: Page.objects.filter(created_at__lte=timezone.now()))()


def test_tuples_and_single_values_are_converted_as_the_plain_queryset_does(pages, own):
    def states(access):
        return Change.objects.filter(owner=access.owner).order_by("pk").values_list("after", "batch", "at")

    def first_column(access):
        return states(access).values_list("after", flat=True)

    assert len(states(own)) == len(IDS)
    assert compiled(states)(own) == list(states(own))
    assert compiled(first_column)(own) == list(first_column(own))


def test_a_shape_that_it_cannot_make_is_refused(own):
    with pytest.raises(TypeError, match="tuples or single values"):
        compiled(lambda: Page.objects.annotate(name=F("slug")))()


def test_a_row_is_saved_as_django_would_save_it(own):
    fields = {"owner": own.owner, "actor": own.actor, "item": "100% 茶", "after": {"tags": ["%s"]}}
    change = Change(**fields)
    save.save(change)
    change.size, change.before = 2**20, {}
    save.save(change)
    twin = Change.objects.create(**fields, size=2**20, before={}, batch=change.batch, at=change.at)

    ours, djangos = Change.objects.filter(pk__in=[change.pk, twin.pk]).order_by("pk").values()
    assert ours == {**djangos, "id": change.pk}


def test_saving_a_row_that_is_gone_does_not_pass_for_success(own):
    change = Change.objects.create(owner=own.owner, actor=own.actor)
    Change.objects.filter(pk=change.pk).delete()

    with pytest.raises(ObjectDoesNotExist):
        save.save(change)
