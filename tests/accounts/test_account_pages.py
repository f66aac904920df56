import asyncio
import re

from playwright.sync_api import expect

from accounts.models import User
from tests.cast import PASSWORD
from tests.support.browser import NARROW, check_page, check_response


def test_the_pages_before_signing_in_are_usable(open_page):
    page = open_page()
    for path in ("/", "/accounts/signup/", "/accounts/login/", "/accounts/password/reset/", "/nowhere/"):
        page.goto(path)
        check_page(page)


def test_the_account_pages_are_usable(page):
    for path in ("email/", "password/change/", "2fa/", "reauthenticate/"):
        page.goto(f"/accounts/{path}")
        check_page(page)


def test_the_pages_around_mail_are_usable(open_page, client, settings, mailoutbox, owner):
    settings.ONESELF_SENDS_MAIL, settings.ACCOUNT_EMAIL_VERIFICATION = True, "mandatory"
    settings.ACCOUNT_RATE_LIMITS = False
    page = open_page()
    newcomer = {"username": f"{owner.handle}2", "email": f"2{owner.email}", "password1": PASSWORD}
    check_response(page, client.post("/accounts/signup/", newcomer, follow=True))
    check_response(page, client.post("/accounts/password/reset/", {"email": "not an address"}), "reset-refused")
    client.post("/accounts/password/reset/", {"email": owner.email})
    for mail in mailoutbox:
        check_response(page, client.get(re.search(r"/accounts/\S+", mail.body)[0], follow=True), mail.to[0][0])


def test_chinese_fits_too(open_page, owner):
    for user, path in [(None, "/"), (owner, "/app/account/")]:
        page = open_page(user, locale="zh-CN")
        page.goto(path)
        expect(page.locator("html")).to_have_attribute("lang", "zh-hans")
        check_page(page, f"chinese-{len(path)}")


def test_a_phone_gets_the_navigation_from_a_button(page):
    page.set_viewport_size(NARROW)
    page.goto("/app/account/")
    link = page.get_by_role("link", name="Journal")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="Menu").press("Enter")
    expect(link).to_be_visible()


def test_the_browser_shares_a_test_with_the_orm_and_asyncio(page, owner):
    with page.expect_response("**/app/account/") as response:
        page.goto("/app/account/")
    assert User.objects.filter(pk=owner.pk).exists()
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
    assert response.value.ok
