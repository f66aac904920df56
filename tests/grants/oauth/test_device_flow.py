from datetime import timedelta
from urllib.parse import quote

import pytest
import time_machine
from django.utils import timezone

from accounts.addresses import absolute
from grants.oauth.models import CODE_GRANT
from tests.grants.oauth.program import APPROVE, Program, caller


@pytest.fixture
def started(program):
    return program.start_device().json()


def page_of(started):
    return started["verification_uri_complete"]


def test_an_approved_code_is_redeemed_once(program, started, person, owner):
    assert program.poll(started).json()["error"] == "authorization_pending"
    assert started["user_code"] in person.get(page_of(started)).text

    person.post(page_of(started), APPROVE)

    tokens = program.poll(started).json()
    assert program.poll(started).json()["error"] == "invalid_grant"
    assert program.call(program.refresh(tokens).json()).json()["handle"] == owner.handle


def test_a_denial_is_final(program, started, person, owner):
    person.post(page_of(started), {"answer": "deny"})

    assert person.post(page_of(started), APPROVE).status_code == 404
    response = program.poll(started)
    assert (response.status_code, response.json()["error"], owner.grants.exists()) == (400, "access_denied", False)


def test_an_expired_code_can_be_neither_approved_nor_redeemed(program, started, person):
    approved = program.start_device().json()
    person.post(page_of(approved), APPROVE)

    with time_machine.travel(timezone.now() + timedelta(seconds=started["expires_in"] + 1)):
        assert person.post(page_of(started), APPROVE).status_code == 404
        assert [program.poll(each).json()["error"] for each in (started, approved)] == ["expired_token"] * 2


def test_each_slow_down_adds_five_seconds_to_the_interval(program, started):
    heard = []
    with time_machine.travel(timezone.now(), tick=False) as clock:
        for wait in [0, started["interval"], 1, 5, 10, 20]:
            clock.shift(wait)
            heard.append(program.poll(started).json()["error"])

    assert heard == [*["authorization_pending"] * 2, *["slow_down"] * 3, "authorization_pending"]


def test_only_the_client_that_started_it_can_redeem_a_code(program, started, person):
    person.post(page_of(started), APPROVE)

    assert Program().poll(started).json()["error"] == "invalid_grant"
    assert program.poll(started).status_code == 200


def test_a_second_person_cannot_take_over_an_approved_code(program, started, person, owner, stranger):
    person.post(page_of(started), APPROVE)

    assert caller(stranger).post(page_of(started), APPROVE).status_code == 404
    assert program.call(program.poll(started).json()).json()["handle"] == owner.handle


def test_a_code_is_read_as_people_type_it(started, person):
    code = started["user_code"]
    full_width = "".join(chr(ord(letter) + 0xFEE0) for letter in code)

    for typed in [code.lower(), f" {code.replace('-', ' ')} ", full_width]:
        assert "Approve" in person.get(f"/oauth/device?user_code={quote(typed)}").text


def test_guessing_codes_is_limited_even_for_the_right_one(started, person, stranger, settings):
    settings.ONESELF_OAUTH_CODE_ENTRIES_PER_HOUR = 3
    with time_machine.travel(timezone.now(), tick=False):
        assert [person.get("/oauth/device?user_code=AAAA-AAAA").status_code for _ in range(3)] == [404] * 3

        assert person.get(page_of(started)).status_code == 429
        assert person.post(page_of(started), APPROVE).status_code == 429
        assert caller(stranger).get(page_of(started)).status_code == 200


def test_the_flow_needs_a_known_client_that_listed_it_and_a_resource_of_ours(program, person, stranger):
    theirs = program.start_device(resource=absolute(f"/u/{stranger.handle}/mcp")).json()

    assert person.post(page_of(theirs), APPROVE).status_code == 403
    assert program.start_device(resource="https://elsewhere.example/").json()["error"] == "invalid_target"
    assert Program(grant_types=[CODE_GRANT]).start_device().json()["error"] == "unauthorized_client"
    assert Program(client_id="unknown").start_device().json()["error"] == "invalid_client"
