import asyncio

from playwright.sync_api import expect

from accounts.models import User
from tests.support.browser import NARROW, check_page


def test_the_pages_before_signing_in_are_usable(open_page):
    page = open_page()
    for path in ("/", "/accounts/signup/", "/accounts/login/", "/accounts/password/reset/", "/nowhere/"):
        page.goto(path)
        check_page(page)


def test_the_account_pages_are_usable(page):
    for path in ("email/", "password/change/", "2fa/", "logout/"):
        page.goto(f"/accounts/{path}")
        check_page(page)
    page.goto("/app/account/")
    check_page(page)


def test_a_phone_gets_the_navigation_from_a_button(page):
    page.set_viewport_size(NARROW)
    page.goto("/app/account/")
    link = page.get_by_role("link", name="Timeline")
    expect(link).to_be_hidden()
    page.get_by_role("button", name="Menu").press("Enter")
    expect(link).to_be_visible()


def test_the_browser_shares_a_test_with_the_orm_and_asyncio(page, owner):
    with page.expect_response("**/app/account/") as response:
        page.goto("/app/account/")
    assert User.objects.filter(pk=owner.pk).exists()
    assert asyncio.run(asyncio.sleep(0, "ran")) == "ran"
    assert response.value.ok
