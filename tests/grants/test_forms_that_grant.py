"""Making a key, editing a connection and consenting: after Back, after a reload, sent twice, and from a stale tab."""

from types import SimpleNamespace

import pytest
from playwright.sync_api import expect

from accounts.reauthentication import SIGNED_IN_AT
from tests.agents import grant_key
from tests.cast import rules_of
from tests.grants.oauth.person import listening
from tests.grants.oauth.program import APPROVE, Program, answer_in, caller
from tests.support.browser import check_page


@pytest.fixture(params=["key", "edit", "consent", "device"])
def form(request, owner):
    with listening() as listener:
        if request.param == "key":
            url, button = "/app/connections/new-key/", "Make the key"
        elif request.param == "edit":
            url, button = f"/app/connections/{grant_key(owner, 'notes:write')[0].public_id}/", "Save"
        elif request.param == "consent":
            url, button = Program(redirect=listener.callback).authorize_url(), "Approve"
        else:
            url, button = f"/oauth/device?user_code={Program().start_device().json()['user_code']}", "Approve"
        yield SimpleNamespace(url=url, button=button)


def opened(person, url, **fields):
    return APPROVE | {"label": "Laptop", "once": person.get(url).context["once"], **fields}


def granted(owner):
    return list(owner.grants.order_by("pk").values_list("rules", "revoked_at"))


def test_after_back_or_a_reload_the_button_grants_what_the_page_shows(page, form, me, owner):
    me.remember(statement="Has asthma", source="health")
    before, preview = granted(owner), page.locator(".briefing")
    page.goto(form.url)
    page.get_by_role("radio", name="Everything").check()
    expect(preview).to_contain_text("asthma")
    page.reload()
    if page.get_by_role("radio", name="Everything").is_checked():
        expect(preview).to_contain_text("asthma")
    else:
        expect(preview).not_to_contain_text("asthma")

    page.get_by_role("radio", name="Recruiter").check()
    page.get_by_role("radio", name="My own rules").check()
    page.get_by_label("What it sees in profile").select_option("public")
    page.get_by_label("Access to health").select_option("read")
    page.goto("/app/account/")
    page.go_back()
    expect(preview).to_contain_text("asthma")
    page.get_by_label("Name", exact=True).fill("Laptop")
    page.get_by_label("Name", exact=True).press("Enter")
    page.get_by_role("radio", name="My own rules").press("Enter")
    page.get_by_label("Show it every tool").press("Enter")
    expect(page.get_by_label("What it sees in profile")).to_have_value("public")
    assert granted(owner) == before

    with page.expect_navigation():
        page.get_by_role("button", name=form.button, exact=True).click()
    assert owner.grants.get().access.rules == rules_of("profile:read:public", "career:read:recruiter", "health:read")


def test_sent_twice_it_acts_once(form, owner):
    person = caller(owner)
    fields = opened(person, form.url, preset="everything")
    person.post(form.url, fields)
    assert owner.grants.get().access.rules == rules_of("*:write")
    owner.grants.update(rules={})

    person.post(form.url, fields)

    assert granted(owner) == [({}, None)]


def test_a_tab_from_before_a_new_source_grants_nothing(form, owner):
    person, before = caller(owner), granted(owner)
    fields = opened(person, form.url, preset="everything")
    person.post("/app/pages/sources/", {"id": "diary"})

    response = person.post(form.url, fields, headers={"Referer": f"http://testserver{form.url}"}, follow=True)

    assert ("changed after you opened" in response.text, granted(owner)) == (True, before)


def test_a_stale_tab_cannot_bring_back_wider_rules(owner):
    grant, _ = grant_key(owner, "*:write")
    person, url = caller(owner), f"/app/connections/{grant.public_id}/"
    first, second = opened(person, url, preset="recruiter"), opened(person, url, preset="everything", label="Renamed")

    person.post(url, first)
    person.post(url, second)

    assert owner.grants.get().access.rules == rules_of("profile:read:recruiter", "career:read:recruiter")


def test_an_old_sign_in_is_asked_for_the_password(form, owner):
    person, before = caller(owner), granted(owner)
    fields = opened(person, form.url, preset="everything")
    session = person.session
    session[SIGNED_IN_AT] -= 3600
    session.save()

    assert "reauthenticate" in person.post(form.url, fields)["Location"]
    assert granted(owner) == before


def test_consenting_again_replaces_the_earlier_connection_unless_it_is_kept(page, owner):
    with listening() as listener:
        program = Program(redirect=listener.callback)
        first = program.connect(owner, form={"preset": "everything", "label": "Desktop"})
        second = program.connect(owner, form={"label": "Laptop"})
        page.goto(program.authorize_url())
        page.get_by_label("Replace the earlier connection “Laptop”").uncheck()
        check_page(page, "consent-again")
        with page.expect_navigation():
            page.get_by_role("button", name="Approve").click()

    assert (program.call(first).status_code, program.call(second).status_code) == (401, 200)


def test_consenting_replaces_no_other_clients_connection(owner):
    other, _ = grant_key(owner, "*:read")

    answer_in(caller(owner).post(Program().authorize_url(), APPROVE | {"replace": other.public_id}))

    assert not owner.grants.exclude(revoked_at=None).exists()
