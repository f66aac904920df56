import pytest
from django.db import transaction

from accounts.errors import Conflict, Invalid
from accounts.form_tokens import AlreadySent, form_token, use_form_token


@pytest.fixture
def sent(rf, owner):
    request = rf.post("/", {"once": form_token(rf.get("/"), {"tier": "public"})})
    request.user = owner
    return request


def test_a_token_works_once(sent):
    use_form_token(sent, {"tier": "public"})
    with pytest.raises(AlreadySent):
        use_form_token(sent, {"tier": "public"})


def test_showing_a_stale_form_again_does_not_make_it_current(sent):
    assert form_token(sent, {"tier": "private"}) == sent.POST["once"]
    with pytest.raises(Conflict, match="changed after you opened"):
        use_form_token(sent, {"tier": "private"})


def test_a_write_that_fails_leaves_the_token_unused(sent):
    @transaction.atomic
    def fail():
        use_form_token(sent, {"tier": "public"})
        raise Invalid("No.")

    for _ in range(2):
        with pytest.raises(Invalid):
            fail()


def test_a_form_without_a_token_is_not_checked(rf, owner, django_assert_num_queries):
    request = rf.post("/")
    request.user = owner
    with django_assert_num_queries(0):
        use_form_token(request, {"tier": "public"})
