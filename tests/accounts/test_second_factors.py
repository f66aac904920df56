import time

from allauth.mfa.totp.internal.auth import format_hotp_value, hotp_value
from playwright.sync_api import expect

from accounts.reauthentication import SIGNED_IN_AT
from tests.cast import PASSWORD
from tests.support.browser import check_page


def code_for(secret, steps_ahead=0):
    return format_hotp_value(hotp_value(secret, int(time.time()) // 30 + steps_ahead))


def grow_old(client):
    session = client.session
    session[SIGNED_IN_AT] -= 11 * 60
    session.save()


def test_an_authenticator_app_guards_signing_in(page, owner):
    page.goto("/accounts/2fa/totp/activate/")
    check_page(page)
    secret = page.get_by_label("Authenticator secret").input_value()
    page.get_by_label("Authenticator code").fill(code_for(secret))
    page.get_by_role("button", name="Activate").click()
    expect(page.get_by_role("heading", name="Recovery Codes")).to_be_visible()
    check_page(page)

    page.context.clear_cookies()
    page.goto("/accounts/login/?next=/app/account/")
    page.get_by_label("Handle or email").fill(owner.handle)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/2fa/authenticate/")
    check_page(page)
    page.get_by_label("Code").fill(code_for(secret, steps_ahead=1))
    page.get_by_role("button", name="Sign In").click()
    page.wait_for_url("**/app/account/")


def test_a_passkey_signs_in_without_a_password(page):
    devtools = page.context.new_cdp_session(page)
    devtools.send("WebAuthn.enable")
    device = {"hasResidentKey": True, "hasUserVerification": True, "isUserVerified": True}
    devtools.send(
        "WebAuthn.addVirtualAuthenticator", {"options": {"protocol": "ctap2", "transport": "internal", **device}}
    )
    page.goto("/accounts/2fa/webauthn/add/")
    check_page(page)
    page.get_by_label("Passwordless").check()
    page.get_by_role("button", name="Add").click()
    expect(page.get_by_text("Security key added")).to_be_visible()
    page.goto("/accounts/2fa/webauthn/")
    check_page(page)

    page.context.clear_cookies()
    page.goto("/accounts/login/?next=/app/account/")
    page.get_by_role("button", name="Use a passkey").click()
    page.wait_for_url("**/app/account/")


def test_an_old_sign_in_is_asked_for_the_password_again(signed_in):
    assert signed_in.get("/accounts/2fa/totp/activate/").status_code == 200
    grow_old(signed_in)

    asked = signed_in.get("/accounts/2fa/totp/activate/").url
    assert asked.startswith("/accounts/reauthenticate/")
    assert signed_in.post(asked, {"password": PASSWORD}, follow=True).request["PATH_INFO"].endswith("/activate/")


def test_a_form_sent_after_the_sign_in_grew_old_goes_through_with_the_password(signed_in):
    form = signed_in.get("/app/connections/new-key/").context["form"]
    fields = {field.html_name: field.value() for field in form if field.value() not in (None, False)}
    grow_old(signed_in)

    asked = signed_in.post("/app/connections/new-key/", {**fields, "label": "Laptop"}).url
    assert "osk_" not in signed_in.post(asked, {"password": "wrong"}).text
    assert "osk_" in signed_in.post(asked, {"password": PASSWORD}, follow=True).text
