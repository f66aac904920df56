import re
from datetime import timedelta

import pytest
from django.utils import timezone
from playwright.sync_api import expect

from accounts.tenancy import owner_scope
from contexts.core.models import Source
from grants.presets import PRESETS
from tests.agents import RestAgent
from tests.cast import PASSWORD, rules_of
from tests.grants.oauth.person import approve, listening
from tests.grants.oauth.program import APPROVE, Program, caller
from tests.support.browser import check_page

EVERYDAY = ["profile", "career", "notes", "choices"]
DESIGNED = {
    "assistant": [f"{source}:write" for source in EVERYDAY],
    "ask_first": [f"{source}:suggest" for source in EVERYDAY],
    "know_me": [f"{source}:read" for source in EVERYDAY],
    "coding": ["profile:read", "career:read", "choices:write"],
    "recruiter": ["profile:read:recruiter", "career:read:recruiter"],
    "everything": ["*:write"],
}


def granted(owner, **form):
    program = Program()
    program.code_from(owner, form=form)
    return program.grant_of(owner)


@pytest.mark.parametrize("preset", PRESETS)
def test_each_preset_grants_its_rules(owner, preset):
    access = granted(owner, preset=preset).access
    assert access.rules == rules_of(*DESIGNED[preset])
    assert access.file_sensitive == (preset in ("assistant", "ask_first", "everything"))
    assert access.project_facts == (preset == "coding")


def test_filing_can_be_turned_off_in_a_preset(owner):
    assert not granted(owner, preset="assistant", file_sensitive="False").file_sensitive


def test_without_scripts_a_change_in_the_table_lies_over_the_chosen_preset(owner):
    untouched = {"level:profile": "write", "tier:profile": "private", "level:health": "none"}

    grant = granted(owner, preset="know_me", **untouched, **{"level:notes": "none", "tier:career": "friend"})

    assert grant.access.rules == rules_of("profile:read", "career:read:friend", "choices:read")


def test_one_source_can_be_left_out_of_everything(owner):
    rows = {f"level:{source}": "read" for source in [*EVERYDAY, "finances", "*"]}

    grant = granted(owner, preset="custom", expiry="7", site_write="on", all_tools="on", **rows)

    assert grant.access.rules == rules_of("*:read", "health:none")
    assert (grant.site_write, grant.all_tools) == (True, True)
    assert abs(grant.expires_at - timezone.now() - timedelta(days=7)) < timedelta(minutes=1)


def test_a_preset_grants_nothing_on_a_source_that_the_page_did_not_show(owner):
    with owner_scope(owner.pk):
        Source.objects.filter(owner=owner, name="career").update(deleted_at=timezone.now())

    assert "career" not in granted(owner).rules


@pytest.mark.parametrize(
    ("form", "complaint"),
    [
        ({"tier:profile": "friend"}, "Choose “Suggest” to keep this limit"),
        ({f"level:{source}": "none" for source in EVERYDAY}, "This would allow nothing"),
        ({"label": "two\nlines"}, "one line"),
        ({"level:health": "root"}, "not one of the available choices"),
        ({"preset": ""}, "required"),
    ],
)
def test_a_form_that_makes_no_sense_is_shown_again_and_grants_nothing(owner, form, complaint):
    response = caller(owner).post(Program().authorize_url(), APPROVE | form)

    assert (response.status_code, complaint in response.text, owner.grants.exists()) == (200, True, False)


@pytest.mark.parametrize(
    ("redirect", "words"),
    [
        ("https://app.example/cb", "app.example"),
        ("http://localhost:1/cb", "A program on the same computer"),
        ("cursor://anysphere.cursor-mcp/oauth/callback", "<code>cursor://</code>"),
    ],
)
def test_it_says_who_asks_and_where_the_answer_goes(owner, redirect, words):
    text = caller(owner).get(Program(redirect=redirect, client_name="Claude").authorize_url()).text

    for said in ["Claude", "Unverified", words, "It can read whatever it may change"]:
        assert said in text


def test_a_clients_name_stays_inert_text_on_every_page(owner):
    program, person = Program(client_name='<b id="x">\u202eClaude\n{{ 7 }}\0</b>'), caller(owner)
    pages = [person.get(program.authorize_url())]
    program.connect(owner)
    grant = program.grant_of(owner)
    pages += [person.get(url) for url in [program.authorize_url(), "/app/connections/", "/app/connect/"]]
    pages += [person.get(f"/app/connections/{grant.public_id}/")]

    assert grant.label == '<b id="x">Claude {{ 7 }}</b>'
    for page in pages:
        assert ("<b id" in page.text, "&lt;b id=&quot;x&quot;&gt;Claude {{ 7 }}" in page.text) == (False, True)


def test_the_preview_follows_the_choices_and_is_what_the_agent_then_gets(page, http, me, owner):
    me.remember(statement="Keeps bees")
    me.remember(statement="Allergic to penicillin", source="health")
    with listening() as listener:
        program = Program(redirect=listener.callback, client_name="Claude Code")
        page.goto(program.authorize_url())
        preview = page.locator(".briefing")
        expect(preview).to_contain_text("Keeps bees")
        expect(preview).not_to_contain_text("penicillin")
        check_page(page, "consent")

        page.get_by_role("radio", name="Recruiter").check()
        expect(preview).not_to_contain_text("Keeps bees")
        page.get_by_text("expiry and other options").click()
        page.get_by_label("Access to health").select_option("read")
        expect(preview).to_contain_text("penicillin")
        expect(page.get_by_role("radio", name="My own rules")).to_be_checked()
        check_page(page, "consent-rules")
        promised = preview.locator("pre").text_content()
        answer = approve(page, listener)

    exchange = {"client_id": program.client_id, "code": answer["code"], "code_verifier": program.verifier}
    token = http.post("/oauth/token", data={"grant_type": "authorization_code", **exchange}).json()["access_token"]
    assert RestAgent(http, token).who_am_i()["markdown"] == promised
    assert program.grant_of(owner).access.rules == rules_of(*DESIGNED["recruiter"], "health:read")


def test_someone_with_no_account_signs_up_and_lands_back_on_it(open_page, owner):
    page, handle = open_page(), f"new-{owner.handle}"
    with listening() as listener:
        program = Program(redirect=listener.callback)
        page.goto(program.authorize_url())
        page.get_by_role("main").get_by_role("link", name="Sign up").click()
        page.locator("[name=username]").fill(handle)
        page.locator("[name=email]").fill(f"{handle}@example.com")
        page.locator("[name=password1]").fill(PASSWORD)
        page.locator("[name=password1]").press("Enter")
        answer = approve(page, listener)

    assert (answer["state"], bool(answer["code"])) == ("a b&c", True)


def test_the_way_back_survives_verifying_the_email(owner, settings, mailoutbox):
    settings.ACCOUNT_EMAIL_VERIFICATION = "mandatory"
    person, url, handle = caller(), Program().authorize_url(), f"new-{owner.handle}"
    fields = {"username": handle, "email": f"{handle}@example.com", "password1": PASSWORD, "next": url}
    person.post("/accounts/signup/", fields)

    confirmed = person.post(re.search(r"/accounts/confirm-email/\S+", mailoutbox[0].body)[0])

    assert confirmed["Location"] == url


def test_the_other_pages_of_the_flows_are_usable(page, live, stranger):
    program = Program()
    started = program.start_device().json()
    for name, url in {
        "bad-request": program.authorize_url(client_id="unknown"),
        "other-account": program.authorize_url("/authorize", resource=f"{live.url}/u/{stranger.handle}/mcp"),
        "device-wrong": "/oauth/device?user_code=AAAA",
        "device-consent": f"/oauth/device?user_code={started['user_code']}",
    }.items():
        page.goto(url)
        check_page(page, name)
    page.get_by_role("button", name="Decline").click()
    expect(page.get_by_role("heading")).to_have_text("You declined")
    check_page(page, "device-declined")
