from datetime import timedelta

import pytest
from django.test import Client
from django.utils import timezone

from accounts.models import User
from accounts.signup.models import Invitation, Mode, SignupPolicy
from accounts.signup.policy import set_mode, use_invitation
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from tests.accounts.newcomer import link_in, sign_up
from tests.cast import PASSWORD

pytestmark = pytest.mark.usefixtures("db", "no_rate_limits")


def test_with_no_mail_server_a_new_person_is_signed_in_at_once(client, handle):
    response = sign_up(client, handle.upper(), time_zone="Asia/Shanghai")

    assert response.url == "/app/welcome/"
    user = User.objects.get(handle=handle)
    assert user.time_zone == "Asia/Shanghai"
    with owner_scope(user.pk):
        assert set(Access.of_owner(user).ceilings()) == {"profile", "career", "health", "finances", "notes", "choices"}
    assert client.get("/app/account/").status_code == 200


def test_a_time_zone_that_the_server_does_not_know_becomes_utc(client, handle):
    sign_up(client, handle, time_zone="../etc/passwd")
    assert User.objects.get(handle=handle).time_zone == "UTC"


@pytest.mark.parametrize(("name", "reason"), [("admin", "reserved"), ("a/b", "2 to 30"), ("阿达", "2 to 30")])
def test_a_handle_that_cannot_be_had_is_explained(client, handle, name, reason):
    assert reason in sign_up(client, handle, username=name).text


def test_a_taken_handle_or_email_is_refused(client, handle, owner):
    assert "is taken" in sign_up(client, handle, username=owner.handle.upper()).text
    assert "already registered" in sign_up(client, handle, email=owner.email.upper()).text


def test_a_weak_password_is_refused(client, handle):
    assert "too short" in sign_up(client, handle, password1="short").text
    assert not User.objects.filter(handle=handle).exists()


def test_signing_up_returns_to_where_the_person_was_going(client, handle):
    assert sign_up(client, handle, next="/oauth/authorize?client_id=a&state=b").url == (
        "/oauth/authorize?client_id=a&state=b"
    )


def test_but_never_to_another_site(client, handle):
    assert sign_up(client, handle, next="https://elsewhere.example/").url == "/app/welcome/"


def test_with_mail_the_address_is_verified_first_and_next_survives(client, handle, with_mail, mailoutbox):
    sign_up(client, handle, next="/oauth/authorize?state=b")
    assert client.get("/app/account/").status_code == 302

    assert client.post(link_in(mailoutbox[0])).url == "/oauth/authorize?state=b"
    assert client.get("/app/account/").status_code == 200


def test_a_reset_link_comes_from_the_origin_whatever_the_host(client, owner, with_mail, mailoutbox):
    client.post("/accounts/password/reset/", {"email": owner.email}, headers={"host": "127.0.0.1"})
    assert "127.0.0.1" not in mailoutbox[0].body + mailoutbox[0].subject

    form_url = client.get(link_in(mailoutbox[0])).url
    client.post(form_url, {"password1": "another long password", "password2": "another long password"})
    owner.refresh_from_db()
    assert owner.check_password("another long password")


def test_with_no_mail_the_reset_page_says_whom_to_ask(client):
    assert "oneself changepassword" in client.get("/accounts/password/reset/").text


@pytest.mark.parametrize("field", ["handle", "email"])
def test_signing_in_takes_a_handle_or_an_email_in_any_case(client, owner, field):
    login = getattr(owner, field).upper()
    assert "do not match" in client.post("/accounts/login/", {"login": login, "password": "wrong"}).text
    assert client.post("/accounts/login/", {"login": login, "password": PASSWORD}).url == "/app/"


def test_guessing_a_password_is_cut_short(client, owner, settings):
    settings.ACCOUNT_RATE_LIMITS = {"login_failed": "2/m/key", "login": None}
    for password in ("wrong", "wrong", PASSWORD):
        response = client.post("/accounts/login/", {"login": owner.handle, "password": password})
    assert "Too many failed" in response.text


def test_a_closed_site_takes_nobody(client, handle, settings):
    settings.ONESELF_SIGNUP = "closed"
    assert "closed" in sign_up(client, handle).text
    assert not User.objects.filter(handle=handle).exists()


def test_a_moderators_choice_overrides_the_setting(client, handle, settings):
    settings.ONESELF_SIGNUP = "closed"
    set_mode(Mode.OPEN)
    try:
        assert sign_up(client, handle).status_code == 302
    finally:
        SignupPolicy.objects.all().delete()


def test_an_invitation_lets_one_person_in(client, handle, settings):
    settings.ONESELF_SIGNUP = "invitation"
    invitation = Invitation.objects.create()
    assert invitation.code in client.get(invitation.url.removeprefix(settings.ONESELF_ORIGIN)).text

    assert sign_up(client, handle).status_code == 200
    assert sign_up(client, handle, invitation=invitation.code).status_code == 302
    assert "Ask for a new invitation" in sign_up(Client(), f"{handle}2", invitation=invitation.code).text


def test_an_expired_invitation_lets_nobody_in():
    assert not use_invitation(Invitation.objects.create(expires_at=timezone.now() - timedelta(seconds=1)).code)


def test_with_mail_another_persons_address_can_never_become_mine(signed_in, owner, stranger, with_mail):
    added = signed_in.post("/accounts/email/", {"action_add": "", "email": stranger.email}, follow=True)
    assert "already registered" not in added.text
    signed_in.post("/accounts/email/", {"action_primary": "", "email": stranger.email})
    assert User.objects.get(pk=owner.pk).email == owner.email


def test_with_no_mail_an_address_can_be_changed_but_not_to_anothers(client, handle, owner):
    sign_up(client, handle)
    for address, kept in [(owner.email, f"{handle}@example.com"), (f"2{handle}@example.com", f"2{handle}@example.com")]:
        client.post("/accounts/email/", {"action_add": "", "email": address})
        client.post("/accounts/email/", {"action_primary": "", "email": address})
        assert User.objects.get(handle=handle).email == kept


@pytest.mark.parametrize(("browser", "kept"), [("zh-CN", "zh-hans"), ("en-GB", "")])
def test_signing_up_in_chinese_keeps_that_language(handle, browser, kept):
    sign_up(Client(headers={"Accept-Language": browser}), handle)

    assert User.objects.get(handle=handle).language == kept
