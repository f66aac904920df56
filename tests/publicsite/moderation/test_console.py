from datetime import timedelta

import pytest
import time_machine
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.contrib.admin.models import LogEntry
from django.db import DatabaseError, connection, transaction
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from accounts.signup.models import Invitation, SignupPolicy
from grants.oauth.models import Client
from publicsite.moderation.figures import calls_by_day
from publicsite.moderation.models import AuditEntry, DailyCalls, Decision
from publicsite.moderation.tasks import count_calls
from tests.accounts.test_second_factors import code_for, grow_old
from tests.agents import agent_for
from tests.cast import PASSWORD, make_user
from tests.grants.oauth.program import Program, caller
from tests.publicsite.moderation.cases import account_path, decide, report
from tests.publicsite.people import publish

LISTS = [f"/admin/{name}/" for name in ("reports", "decisions", "profiles", "accounts", "clients", "signup", "log")]


def user_of(client):
    return User.objects.get(pk=client.session["_auth_user_id"])


def log_of(client):
    return list(
        AuditEntry.objects.filter(moderator=user_of(client).handle).order_by("pk").values_list("action", flat=True)
    )


def test_the_console_is_for_moderators_in_good_standing(owner, home, visitor, signed_in, moderator):
    path = report(owner)
    suspended = caller(make_user("mo", is_staff=True, suspended_at=timezone.now()))
    for each in ["/admin/", path, account_path(owner), *LISTS]:
        assert moderator.get(each).status_code == 200
        assert visitor.get(each, follow=True).request["PATH_INFO"] == "/accounts/login/"
        assert {client.get(each, follow=True).status_code for client in (signed_in, suspended)} == {403}
    for client in (visitor, signed_in, suspended, caller(user_of(moderator), enforce_csrf_checks=True)):
        client.post(path, {"measure": "dismissal", "reason": "Not mine to say"})
    assert not Decision.objects.filter(owner=owner).exists()
    account = reverse("accounts:settings")
    assert ("/admin/" in moderator.get(account).text, "/admin/" in signed_in.get(account).text) == (True, False)


def test_signing_in_asks_for_the_second_factor_and_the_console_takes_no_password(visitor):
    user, secret = make_user("mo", is_staff=True), generate_totp_secret()
    TOTP.activate(user, secret)
    login = visitor.post("/admin/login/?next=/admin/log/", {"username": user.handle, "password": PASSWORD}).url
    assert login == "/accounts/login/?next=/admin/log/"
    second = visitor.post(login, {"login": user.handle, "password": PASSWORD}).url
    assert visitor.get("/admin/log/").status_code == 302
    assert visitor.post(second, {"code": code_for(secret)}).url == "/admin/log/"
    assert visitor.get("/admin/login/?next=//example.com/").url == "/admin/"


def test_only_an_administrator_acts_on_moderators(stranger, moderator, administrator):
    colleague, role = make_user("mo", is_staff=True), f"{account_path(stranger)}role/"
    for target in (colleague, user_of(moderator), user_of(administrator)):
        moderator.post(account_path(target), {"measure": "suspension", "reason": "A grudge"})
        moderator.post(account_path(target), {"mebibytes": 0, "passages": 0})
    moderator.post(role, {"role": "moderator"})
    assert log_of(moderator) == []

    administrator.post(account_path(user_of(administrator)), {"measure": "suspension", "reason": "Myself"})
    administrator.post(f"{account_path(user_of(administrator))}role/", {"role": "none"})
    decision = decide(administrator, account_path(colleague), "suspension")
    moderator.post(f"/admin/decisions/{decision.pk}/", {"reason": "A favour", "reinstate": ""})
    administrator.post(role, {"role": "moderator"})
    appointed = caller(stranger)
    assert (appointed.get("/admin/").status_code, user_of(appointed).is_superuser) == (200, False)
    administrator.post(role, {"role": "none"})
    assert appointed.get("/admin/", follow=True).status_code == 403
    assert (log_of(moderator), log_of(administrator)) == ([], ["suspend", "appoint", "remove"])

    grow_old(administrator)
    assert administrator.post(role, {"role": "moderator"}).url.startswith("/accounts/reauthenticate/")


def test_accounts_and_new_profiles_are_found(owner, stranger, home, moderator):
    publish(stranger)

    def found(path):
        return [getattr(row, "owner", row) for row in moderator.get(path).context["paged"]]

    assert found(f"/admin/accounts/?q={owner.email.upper()}") == [owner]
    assert found(f"/admin/accounts/?q={owner.handle}&show=suspended") == []
    assert [user for user in found("/admin/profiles/") if user in (owner, stranger)] == [stranger, owner]
    publish(stranger, False)
    assert stranger not in found("/admin/profiles/")
    # Django's own lists would filter by any column.
    assert found(f"/admin/accounts/?q={owner.handle}&password__startswith=nothing") == [owner]


@pytest.mark.parametrize("query", ["q=%00", "q=%22'%5C", "page=-1&show=none", f"q={'a+' * 2000}"], ids=range(4))
def test_odd_queries_are_answered(moderator, query):
    assert {moderator.get(f"{path}?{query}").status_code for path in LISTS} <= {200, 400}


def test_a_list_costs_the_same_however_long_it_is(owner, home, moderator, django_assert_max_num_queries):
    for _ in range(10):
        decide(moderator, report(owner), "dismissal")
    for path in [*LISTS, "/admin/reports/?show=closed", "/admin/decisions/?show=all"]:
        with django_assert_max_num_queries(9):
            moderator.get(path)


def test_a_quota_holds_until_it_is_emptied(owner, moderator):
    def write():
        owner.refresh_from_db()
        return agent_for(owner, "*:write").put_page(source="profile", slug="note", markdown="Words").get("error")

    assert moderator.post(account_path(owner), {"mebibytes": -1, "passages": 2**31}).context["quota_form"].errors
    moderator.post(account_path(owner), {"mebibytes": 0, "passages": ""})
    assert write() == "payload_too_large"
    moderator.post(account_path(owner), {"mebibytes": 3, "passages": 70})
    assert (write(), owner.max_bytes, owner.max_passages) == (None, 3 * 1024 * 1024, 70)
    moderator.post(account_path(owner), {"mebibytes": "", "passages": ""})
    assert (write(), owner.max_bytes, log_of(moderator)) == (None, None, ["set_quota"] * 3)


def test_a_blocked_client_is_refused_until_it_is_unblocked(owner, moderator):
    program = Program()
    tokens = program.connect(owner)
    path = f"/admin/clients/{Client.objects.get(client_id=program.client_id).pk}/"
    shown = moderator.get(path)
    assert (shown.context["client"].connected, owner.handle in shown.text) == (1, False)
    for _twice in range(2):
        moderator.post(path, {"blocked": "True", "reason": "Phishing"})
    assert program.call(tokens).status_code == 401
    moderator.post(path, {"blocked": "False", "reason": "Mended"})
    assert (program.call(tokens).status_code, log_of(moderator)) == (200, ["block", "unblock"])


def test_sign_up_is_opened_closed_or_by_invitation(moderator, request):
    request.addfinalizer(SignupPolicy.objects.all().delete)

    def signs_up(code=""):
        handle = f"new-{User.objects.latest('pk').pk}"
        fields = {"username": handle, "email": f"{handle}@example.com", "password1": PASSWORD, "invitation": code}
        caller().post("/accounts/signup/", fields)
        return User.objects.filter(handle=handle).exists()

    def invite():
        moderator.post("/admin/signup/", {"note": "For Bea", "days": 2})
        return Invitation.objects.latest("pk")

    moderator.post("/admin/signup/", {"mode": "closed"})
    kept, withdrawn = invite(), invite()
    assert kept.url in moderator.get("/admin/signup/").text
    assert not signs_up(kept.code)
    moderator.post("/admin/signup/", {"mode": "invitation"})
    moderator.post(f"/admin/signup/{withdrawn.pk}/withdraw/")
    assert [signs_up(), signs_up(withdrawn.code), signs_up(kept.code)] == [False, False, True]
    moderator.post("/admin/signup/", {"mode": "open"})
    assert signs_up()
    assert log_of(moderator) == ["set_signup", "invite", "invite", "set_signup", "withdraw", "set_signup"]


def test_the_overview_counts_sign_ups_calls_and_jobs(owner, moderator):
    def figures():
        count_calls()
        shown = moderator.get("/admin/").context
        return [shown["signups"].total, shown["calls"].total, sum(queue["waiting"] for queue in shown["queues"])]

    before = figures()
    agent = agent_for(make_user(), "*:write")
    agent.put_page(source="profile", slug="note", markdown="Words")
    agent.list_pages()
    signups, calls, jobs = (now - then for now, then in zip(figures(), before, strict=True))
    assert (signups, calls, jobs > 0) == (1, 2, True)


def test_a_days_count_is_finished_the_day_after_and_then_left_alone(owner):
    agent, start = agent_for(owner, "*:read"), timezone.now().replace(hour=12) - timedelta(days=9000)
    with transaction.atomic():
        DailyCalls.objects.all().delete()
        for days in (0, 0, 1, 1, 1):
            with time_machine.travel(start + timedelta(days=days)):
                agent.list_pages()
                count_calls()
                counts = list(calls_by_day().values())
        transaction.set_rollback(True)
    assert counts[-3:] == [0, 2, 3]


@pytest.mark.parametrize(
    "statement", ["UPDATE moderation_deed SET detail = ''", "DELETE FROM moderation_deed", "TRUNCATE moderation_deed"]
)
def test_the_database_refuses_to_edit_the_log(db, statement):
    with pytest.raises(DatabaseError, match="can only be added to"), connection.cursor() as cursor:
        cursor.execute(statement)


def test_the_log_has_no_form_and_outlives_the_account(owner, home, signed_in, administrator):
    decide(administrator, report(owner), "page")
    entry = AuditEntry.objects.latest("pk")
    for tail in (f"{entry.pk}/change/", f"{entry.pk}/delete/", "add/"):
        assert administrator.post(f"/admin/log/{tail}", {"post": "yes"}).status_code == 404
    administrator.post("/admin/log/", {"action": "delete_selected", "_selected_action": entry.pk, "post": "yes"})
    signed_in.post("/app/delete-account/", {"handle": owner.handle})
    assert not User.objects.filter(pk=owner.pk).exists()
    shown = administrator.get(f"/admin/log/?q={owner.handle}").text
    assert ("Hid a page" in shown, "Scams are not allowed" in shown, "offer" in shown) == (True, True, False)
    assert not LogEntry.objects.exists()
