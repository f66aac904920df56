from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from threading import Barrier

import time_machine
from django.db import connection
from django.utils import timezone

from accounts.tenancy import owner_scope
from grants.models import Grant
from grants.oauth import tasks
from tests.grants.oauth.program import APPROVE, Program, caller


def later(**span):
    return time_machine.travel(timezone.now() + timedelta(**span))


def test_an_access_token_lasts_eight_hours_and_the_refresh_token_rotates(program, owner):
    first = program.connect(owner)

    with later(hours=7, minutes=59):
        assert program.call(first).status_code == 200
    with later(hours=8, seconds=1):
        assert program.call(first).status_code == 401
        second = program.refresh(first).json()
        assert program.call(second).status_code == 200
    assert second["refresh_token"] != first["refresh_token"]


def test_two_terminals_that_refresh_at_once_both_keep_working(program, owner):
    shared, together = program.connect(owner), Barrier(2)

    def refresh(terminal):
        try:
            together.wait()
            return terminal.refresh(shared).json()
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        pairs = list(pool.map(refresh, [Program(client_id=program.client_id) for _ in range(2)]))

    assert pairs[0]["refresh_token"] != pairs[1]["refresh_token"]
    assert [program.call(pair).status_code for pair in [shared, *pairs]] == [200] * 3
    with later(hours=9):
        assert [program.call(program.refresh(pair).json()).status_code for pair in pairs] == [200] * 2


def test_the_grace_is_a_setting_and_a_replay_does_not_lengthen_it(program, owner, settings):
    settings.ONESELF_OAUTH_REPLAY_SECONDS = 300
    first = program.connect(owner)
    program.refresh(first)

    with later(seconds=290):
        assert program.refresh(first).status_code == 200
    with later(seconds=310):
        assert program.refresh(first).json()["error"] == "invalid_grant"


def test_a_late_replay_ends_that_connection_alone_and_tells_the_owner(
    program, owner, person, settings, run_jobs, mailoutbox
):
    settings.ONESELF_SENDS_MAIL = True
    other, first = program.connect(owner), program.connect(owner)
    second = program.refresh(first).json()

    with later(seconds=61):
        assert program.refresh(first).json()["error"] == "invalid_grant"

    assert (program.call(second).status_code, program.refresh(second).status_code) == (401, 400)
    assert program.call(other).status_code == 200
    assert "an old token was used again" in person.get("/app/connections/").text
    run_jobs(owner)
    assert [mail.to for mail in mailoutbox] == [[owner.email]]
    assert program.grant_of(owner).public_id in mailoutbox[0].body


def test_approving_again_offers_the_earlier_rules(program, owner, person):
    first = program.connect(owner, form={"preset": "recruiter", "level:health": "read", "expiry": "30"})
    ended = program.grant_of(owner)
    program.refresh(first)
    with later(seconds=61):
        program.refresh(first)
    reinstalled = Program(redirect="http://localhost:4200/callback")

    form = person.get(reinstalled.authorize_url()).context["form"]
    person.post(reinstalled.authorize_url(), APPROVE | {field.name: field.value() or "" for field in form})

    again = reinstalled.grant_of(owner)
    assert again.rules == ended.rules
    assert (again.expires_at - again.created_at).days in (29, 30)
    assert "an old token" not in person.get("/app/connections/").text


def test_a_namesake_that_answers_elsewhere_is_not_offered_the_earlier_rules(program, owner, person):
    program.connect(owner, form={"preset": "everything"})

    def offered(asker):
        return person.get(asker.authorize_url()).context["form"]["preset"].value()

    assert (offered(program), offered(Program(redirect="https://app.example/cb"))) == ("everything", "assistant")


def test_another_client_can_neither_use_a_token_nor_end_its_connection(program, owner):
    first, other = program.connect(owner), Program()
    second = program.refresh(first).json()

    with later(seconds=61):
        assert other.refresh(first).json()["error"] == "invalid_grant"
    for token in second["access_token"], second["refresh_token"]:
        assert other.post("/oauth/revoke", token=token).status_code == 200

    assert program.call(second).status_code == 200


def test_a_client_can_revoke_its_access_token_or_sign_out(program, owner, person):
    first = program.connect(owner)

    program.post("/oauth/revoke", token=first["access_token"])
    assert program.call(first).status_code == 401
    second = program.refresh(first).json()
    program.post("/oauth/revoke", token=second["refresh_token"], token_type_hint="access_token")

    assert (program.call(second).status_code, program.refresh(first).status_code) == (401, 400)
    assert "It signed out" in person.get("/app/connections/").text


def test_a_pause_keeps_the_tokens_and_expiry_or_revocation_stops_refresh(program, owner):
    tokens = program.connect(owner)
    grant = Grant.objects.filter(pk=program.grant_of(owner).pk)

    grant.update(paused_at=timezone.now())
    tokens = program.refresh(tokens).json()
    assert program.call(tokens).status_code == 403
    grant.update(paused_at=None, expires_at=timezone.now())
    assert program.refresh(tokens).json()["error"] == "invalid_grant"
    grant.update(expires_at=None)
    assert program.call(tokens).status_code == 200
    caller(owner).post(f"/app/connections/{grant.get().public_id}/revoke/")
    assert program.refresh(tokens).json()["error"] == "invalid_grant"


def test_the_sweep_drops_dead_tokens_and_keeps_the_live_one(program, owner):
    latest = program.refresh(program.connect(owner)).json()
    held = program.grant_of(owner).connection
    long_ago = timezone.now() - timedelta(days=91)
    held.access_tokens.update(expires=long_ago)
    held.refresh_tokens.exclude(revoked=None).update(revoked=long_ago)

    tasks.sweep()

    assert (held.access_tokens.count(), held.refresh_tokens.count()) == (0, 1)
    assert program.refresh(latest).status_code == 200


def test_deleting_an_account_leaves_a_shared_client_to_its_other_users(program, owner, stranger):
    mine, theirs = program.connect(owner), program.connect(stranger)

    with owner_scope(owner.pk):
        owner.delete()

    assert (program.call(mine).status_code, program.call(theirs).status_code) == (401, 200)
