"""Confirming, correcting and changing an address, with mail, without it, and when it fails."""

from datetime import timedelta
from smtplib import SMTPDataError
from urllib.parse import quote

import pytest
import time_machine
from allauth.mfa.totp.internal.auth import TOTP, generate_totp_secret
from django.test import Client

from accounts.models import User
from accounts.signup.models import Invitation
from tests.accounts.newcomer import choose_password, handle_in, link_in, sign_in, sign_up
from tests.cast import PASSWORD

pytestmark = pytest.mark.usefixtures("db", "no_rate_limits", "with_mail")

CONSENT = "/oauth/authorize?client_id=a&state=b"
NEW_PASSWORD = "another long password"


def test_an_unconfirmed_sign_up_does_not_keep_an_address_from_its_owner(handle, mailoutbox):
    mallory, kim = Client(), Client()
    sign_up(mallory, handle, username=f"m{handle}")
    sign_up(kim, handle)

    assert kim.post(link_in(mailoutbox[0])).status_code == 404
    kim.post(link_in(mailoutbox[1]))
    sign_in(mallory, f"m{handle}")

    assert (handle_in(kim), handle_in(mallory)) == (handle, None)


def test_someone_who_signs_up_second_with_my_address_is_not_let_in_by_my_click(handle, mailoutbox):
    kim, mallory = Client(), Client()
    sign_up(kim, handle)
    sign_up(mallory, handle, password1="what mallory chose")

    choose_password(kim, kim.post(link_in(mailoutbox[1])).url, NEW_PASSWORD)
    sign_in(mallory, handle, "what mallory chose")
    sign_in(kim, handle, NEW_PASSWORD)

    assert (handle_in(kim), handle_in(mallory)) == (handle, None)


def test_an_unconfirmed_extra_address_neither_resets_a_password_nor_blocks_its_owner(signed_in, handle, mailoutbox):
    signed_in.post("/accounts/email/", {"action_add": "", "email": f"{handle}@example.com"})
    kim = Client()
    kim.post("/accounts/password/reset/", {"email": f"{handle}@example.com"})
    assert len(mailoutbox) == 1

    sign_up(kim, handle)
    kim.post(link_in(mailoutbox[1]))
    assert handle_in(kim) == handle


def test_an_account_from_before_the_site_sent_mail_is_never_replaced(client, owner, me, handle, mailoutbox):
    me.remember(statement="Keeps bees")
    owner.emailaddress_set.update(verified=False)

    sign_up(client, handle, email=owner.email)

    assert list(User.objects.filter(email=owner.email)) == [owner]
    assert "already exists" in mailoutbox[0].body


def test_a_mistyped_address_is_corrected_by_starting_again(client, handle, settings, mailoutbox):
    settings.ONESELF_SIGNUP = "invitation"
    sent = sign_up(client, handle, email=f"{handle}@exmaple.com", invitation=Invitation.objects.create().code)
    assert "Start again" in client.get(sent.url).text
    assert "is taken" in sign_up(Client(), handle).text
    assert "required" in sign_up(client, f"{handle}2").text

    sign_up(client, handle)

    assert Client().post(link_in(mailoutbox[0])).status_code == 404
    client.post(link_in(mailoutbox[1]))
    assert (handle_in(client), User.objects.get(handle=handle).email) == (handle, f"{handle}@example.com")


def test_the_way_back_to_consent_survives_another_browser_and_a_long_wait(client, handle, mailoutbox):
    sign_up(client, handle, next=CONSENT)

    with time_machine.travel(timedelta(hours=1)):
        assert Client().post(link_in(mailoutbox[0])).url == CONSENT
        assert sign_in(client, handle).url == CONSENT
    client.post("/accounts/logout/")
    assert sign_in(client, handle).url == "/app/"


def test_the_way_back_to_consent_survives_a_forgotten_password(client, owner, mailoutbox):
    login = client.get("/accounts/login/", {"next": CONSENT})
    assert f"/accounts/password/reset/?next={quote(CONSENT, safe='')}" in login.text

    asked = client.post("/accounts/password/reset/", {"email": owner.email, "next": CONSENT})

    assert asked.url == "/accounts/password/reset/done/"
    assert choose_password(Client(), link_in(mailoutbox[0]), NEW_PASSWORD).url == CONSENT
    assert sign_in(client, owner.handle, NEW_PASSWORD).url == CONSENT


def test_when_mail_fails_the_page_says_what_was_done(signed_in, handle, monkeypatch):
    def refuse(*_):
        raise SMTPDataError(451, b"Try later")

    monkeypatch.setattr("django.core.mail.backends.locmem.EmailBackend.send_messages", refuse)
    passwords = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    changed = signed_in.post("/accounts/password/change/", passwords, follow=True).text
    assert ("successfully changed" in changed, "could not be sent" in changed) == (True, True)

    hal = Client()
    signed_up = hal.get(sign_up(hal, handle).url).text
    assert ("could not be sent" in signed_up, "Confirmation email sent" in signed_up) == (True, False)
    assert sign_up(hal, handle).status_code == 302


def test_an_address_can_be_changed_with_a_second_factor_on(signed_in, owner, handle, mailoutbox):
    TOTP.activate(owner, generate_totp_secret())
    email = f"{handle}@example.com"

    signed_in.post("/accounts/email/", {"action_add": "", "email": email})
    signed_in.post(link_in(mailoutbox[0]))
    signed_in.post("/accounts/email/", {"action_primary": "", "email": email})

    assert User.objects.get(pk=owner.pk).email == email


def test_without_mail_an_address_is_taken_as_given(signed_in, owner, handle, settings):
    settings.ONESELF_SENDS_MAIL, settings.ACCOUNT_EMAIL_VERIFICATION = False, "none"
    email = f"{handle}@example.com"

    text = signed_in.post("/accounts/email/", {"action_add": "", "email": email}, follow=True).text
    signed_in.post("/accounts/email/", {"action_remove": "", "email": email})

    assert [words for words in ("email sent", "Unverified", "Re-send") if words in text] == []
    assert User.objects.get(pk=owner.pk).email == email
