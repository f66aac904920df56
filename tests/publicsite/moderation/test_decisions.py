import html
import re
from datetime import timedelta

import pytest
import time_machine
from django.utils import timezone

from accounts.models import User
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.features.erase.services.items import erase_item
from oneself_site.tasks import tidy_account
from publicsite.moderation.models import AuditEntry, Copy, Decision, Report
from tests.agents import grant_key
from tests.contexts.features.vault.lives import unzipped
from tests.contexts.kinds.files.samples import picture, upload
from tests.grants.oauth.program import caller
from tests.publicsite.moderation.cases import OFFER, account_path, decide, notice_path, reinstate, report
from tests.publicsite.people import public_page, publish, share
from tests.publicsite.sites.builder import go_live, put

SCAM = "Send one coin today and get ten coins back tomorrow."


def open_reports(owner):
    return Report.objects.filter(owner=owner, decision=None).count()


@pytest.mark.parametrize("measure", ["page", "suspension"])
def test_a_page_and_its_image_go_at_once_and_come_back_when_reinstated(owner, me, home, visitor, moderator, measure):
    image = upload(me, picture(), "coins.png")["id"]
    records = "\n\n## Facts\n- statement: Doubles coins\n\n## Timeline\n- 2024 | Minted coins\n"
    public_page(me, "offer", SCAM + records, front=f"files: [{image}]\n")
    shared = share(owner)[1]
    paths = [f"/media/{image}", f"{home}p/{OFFER}/", f"{home}pcp/v1/public/pages/{OFFER}", f"{shared}p/{OFFER}/"]

    def mentions():
        answers = [visitor.get(path) for path in (home, f"{home}llms.txt", f"{home}pcp/v1/public/pages", shared)]
        answers.append(visitor.post(f"{home}pcp/v1/public/search", {"query": "coins"}, "application/json"))
        return ["coins" in answer.text or "offer" in answer.text for answer in answers]

    decision = decide(moderator, report(owner), measure)
    assert {visitor.get(path).status_code for path in paths} <= {403, 404}
    assert not any(mentions())
    assert SCAM in me.get_page(source="profile", slug="offer")["markdown"]

    reinstate(moderator, decision)
    assert {visitor.get(path).status_code for path in paths} == {200}
    assert all(mentions())


def test_a_hidden_page_does_not_return_by_editing_deleting_or_copying(owner, me, home, visitor, moderator):
    image = upload(me, picture(), "coins.png")["id"]
    public_page(me, "offer", SCAM, front=f"files: [{image}]\n")
    decision = decide(moderator, report(owner), "page")
    me.delete_page(source="profile", slug="offer")
    public_page(me, "offer", "Quite different words.")
    public_page(me, "same-words", f"{SCAM} Hurry!")
    public_page(me, "same-image", "Look.", front=f"files: [{image}]\n")
    public_page(me, "honest", "Sells honey on Sundays.")

    def shown():
        slugs = ["offer", "same-words", "same-image", "honest"]
        return [visitor.get(f"{home}p/profile/{slug}/").status_code == 200 for slug in slugs]

    assert shown() == [False, False, False, True]
    reinstate(moderator, decision)
    assert all(shown())


def test_reinstating_does_not_publish_a_page_that_its_owner_has_made_private(owner, me, home, visitor, moderator):
    decision = decide(moderator, report(owner), "page")
    public_page(me, "offer", SCAM, "private")
    reinstate(moderator, decision)
    assert visitor.get(f"{home}p/{OFFER}/").status_code == 404


def test_a_report_keeps_the_page_as_it_was_until_its_owner_erases_it(owner, me, home, moderator):
    image = upload(me, picture(), "coins.png")["id"]
    public_page(me, "offer", f"{SCAM} <script>alert(1)</script>", front=f"files: [{image}]\n")
    path = report(owner)
    public_page(me, "offer", "Nothing to see", "private")
    me.delete_page(source="profile", slug="offer")
    shown = moderator.get(path)
    image_path = shown.context["all_evidence"][0].attachments[0].url
    assert (SCAM in shown.text, "<script>alert" in shown.text, "Nothing to see" in shown.text) == (True, False, False)
    assert moderator.get(image_path)["Content-Type"] == "image/png"

    with owner_scope(owner.pk):
        erase_item(Access.of_owner(owner), id=OFFER)
    shown = moderator.get(path).text
    assert (SCAM in shown, OFFER in shown, "has since erased" in shown) == (False, False, True)
    assert moderator.get(image_path).status_code == 404


def test_a_reported_site_is_shown_as_source_and_can_be_hidden(owner, home, visitor, moderator):
    release = go_live(owner, {"index.html": "<!DOCTYPE html><title>x</title><h1>Free coins</h1>"})
    path = report(owner, "site=1")
    assert "&lt;h1&gt;Free coins" in moderator.get(path).text
    decision = decide(moderator, path, "site")
    assert (release in visitor.get(home).text, open_reports(owner)) == (False, 0)
    reinstate(moderator, decision)
    assert release in visitor.get(home).text


def test_a_decision_closes_the_reports_that_it_settles(owner, home, moderator):
    offer, _again, about = report(owner), report(owner), report(owner, "page=profile/about")
    report(owner, "page=profile/about")
    profile = report(owner, "")
    decide(moderator, offer, "page")
    assert open_reports(owner) == 3
    decide(moderator, about, "dismissal", with_alike="on")
    assert open_reports(owner) == 1
    decide(moderator, profile, "page", page="profile/about")
    assert open_reports(owner) == 0
    assert profile not in moderator.get(f"/admin/reports/?q={owner.handle}").text
    assert profile in moderator.get(f"/admin/reports/?q={owner.handle}&show=closed").text


@pytest.mark.parametrize(
    "fields",
    [
        {"measure": "suspension", "reason": " \n"},
        {"measure": "suspension", "reason": "x" * 2001},
        {"measure": "site", "reason": "There is none"},
        {"measure": "page", "reason": "Which one?"},
        {"measure": "page", "page": "profile/diary", "reason": "It is private"},
    ],
)
def test_a_decision_that_makes_no_sense_changes_nothing(owner, me, home, moderator, fields):
    public_page(me, "diary", "Dear diary", "private")
    for path in (report(owner, ""), account_path(owner)):
        assert moderator.post(path, fields).context["form"].errors
    assert not Decision.objects.filter(owner=owner).exists()
    assert not AuditEntry.objects.filter(target=owner.handle).exists()


def test_a_form_sent_twice_decides_once(owner, home, moderator):
    path = report(owner)
    decision = decide(moderator, path, "page")
    assert moderator.post(path, {"measure": "page", "reason": "Again"}).context["form"].errors
    reinstate(moderator, decision)
    again = moderator.post(f"/admin/decisions/{decision.pk}/", {"reason": "Again", "reinstate": ""})
    assert "no longer in force" in again.text
    assert AuditEntry.objects.filter(target=owner.handle).count() == 2


def test_a_suspended_owner_loses_their_agents_but_reads_why_and_exports(owner, home, signed_in, visitor, moderator):
    key = {"X-Api-Key": grant_key(owner, "*:write")[1]}
    decision = decide(moderator, account_path(owner), "suspension")
    assert visitor.get("/pcp/v1/whoami", headers=key).status_code == 403
    assert "Scams are not allowed" in signed_in.get(notice_path(decision)).text
    assert "Your account is suspended" in signed_in.get("/app/").text
    exported = unzipped(b"".join(signed_in.post("/app/export/").streaming_content))
    assert SCAM.encode() in exported[f"{OFFER}.md"]
    assert any(b"Scams are not allowed" in content for content in exported.values())

    reinstate(moderator, decision)
    assert visitor.get("/pcp/v1/whoami", headers=key).status_code == 200
    assert "Your account is suspended" not in signed_in.get("/app/").text


def test_a_suspension_that_a_rebuild_brought_back_can_be_answered_and_lifted(owner, home, signed_in, moderator):
    User.objects.filter(pk=owner.pk).update(suspended_at=timezone.now())
    (decision,) = signed_in.get("/app/public/notices/").context["paged"]
    assert list(moderator.get(account_path(owner)).context["decisions"]) == [decision]
    reinstate(moderator, decision)
    assert moderator.get(home).status_code == 200


def test_the_owner_reads_a_dismissal_but_is_not_bothered_and_learns_nothing_of_the_reporter(
    owner, home, signed_in, moderator
):
    decision = decide(moderator, report(owner, details="I am her neighbour"), "dismissal", "Nothing wrong here")
    assert "notice from the moderators" not in signed_in.get("/app/").text
    seen = signed_in.get("/app/public/notices/").text + signed_in.get(notice_path(decision)).text
    assert ("Nothing wrong here" in seen, "neighbour" in seen, "mo-" in seen) == (True, False, False)


def test_an_answer_waits_for_a_reply_and_shows_the_page_only_if_asked(owner, me, home, signed_in, moderator):
    decision = decide(moderator, report(owner), "page")
    notice, case = notice_path(decision), f"/admin/decisions/{decision.pk}/"
    public_page(me, "offer", "Honey for sale <!-- aside -->")
    signed_in.post(notice, {"text": "I have changed it"})
    assert case in moderator.get(f"/admin/decisions/?q={owner.handle}").text
    assert "Honey" not in moderator.get(case).text
    signed_in.post(notice, {"text": "See", "with_page": "on"})
    shown = moderator.get(case).text
    assert ("Honey" in shown, "aside" in shown) == (True, False)

    assert signed_in.post(notice, {"text": "Third"}).status_code == 302
    assert "You can write again" in signed_in.post(notice, {"text": "Fourth"}).text
    moderator.post(case, {"reason": "It stays hidden"})
    assert case not in moderator.get(f"/admin/decisions/?q={owner.handle}").text
    assert notice in signed_in.get("/app/").text
    assert signed_in.post(notice, {"text": "Fourth"}).status_code == 302


def test_a_notice_is_for_its_owner_alone(owner, stranger, home, client, moderator):
    decision = decide(moderator, report(owner), "page")
    client.force_login(stranger)
    assert client.get(notice_path(decision)).status_code == 404
    assert client.post(notice_path(decision), {"text": "Mine"}).status_code == 404


def test_only_what_a_visitor_can_see_can_be_reported_and_not_without_end(owner, me, home, visitor, settings):
    settings.ONESELF_REPORTS_PER_HOUR = 1
    public_page(me, "diary", "Dear diary", "friend")

    def send(query):
        return visitor.post(f"/report/{owner.handle}/?{query}", {"category": "spam"}).status_code

    assert [send("page=profile/diary"), send("page=%00"), send(""), send("")] == [404, 404, 302, 429]
    publish(owner, False)
    assert send("") == 404


def test_ended_cases_are_forgotten_but_not_open_ones_nor_the_log(owner, home, moderator):
    decide(moderator, report(owner, "page=profile/about"), "dismissal")
    hide = decide(moderator, report(owner), "page")
    report(owner, "site=1")
    tidy_account.handler(owner.pk, "")
    assert Report.objects.filter(owner=owner).count() == 3

    with time_machine.travel(timezone.now() + timedelta(days=91)):
        tidy_account.handler(owner.pk, "")
    assert (Report.objects.filter(owner=owner).count(), list(owner.decisions.all())) == (1, [hide])
    decide(moderator, account_path(owner), "suspension")
    with time_machine.travel(timezone.now() + timedelta(days=91)):
        tidy_account.handler(owner.pk, "")
    assert [copy.item for copy in Copy.objects.filter(owner=owner)] == [OFFER]
    assert AuditEntry.objects.filter(target=owner.handle).count() == 3


def test_a_shared_signature_hides_no_other_page_and_a_real_copy_is_named(owner, me, home, visitor, moderator):
    signature = "Thanks for reading. Write to me any time at the address on my profile page."
    for slug, text in {"offer": "Buy cheap pills now.", "twin": "Buy cheap pills now.", "garden": "Tomatoes."}.items():
        public_page(me, slug, f"{text}\n\n{signature}")
    decision = decide(moderator, report(owner), "page")
    public_page(me, "later", f"Beans did well.\n\n{signature}")

    statuses = [visitor.get(f"{home}p/profile/{slug}/").status_code for slug in ("offer", "twin", "garden", "later")]
    assert statuses == [404, 404, 200, 200]
    assert "1 copy of it is hidden too" in moderator.get("/admin/reports/").text
    assert [page.slug for page in caller(owner).get(notice_path(decision)).context["copies"]] == ["twin"]


@pytest.mark.parametrize("is_on", [True, False])
def test_a_report_from_a_preview_is_about_the_previewed_release(owner, me, home, visitor, moderator, is_on):
    go_live(owner, {"index.html": "<h1>The live one</h1>"})
    url = me.preview_site(id=put(me, {"index.html": "<h1>The previewed one</h1>"})["id"])["url"]
    publish(owner, is_on)
    token = url.rstrip("/").rpartition("/")[2]
    link = re.search(r'href="/report/[^?]*\?([^"]*)"', visitor.get(f"/preview/{owner.handle}/{token}/").text)[1]

    shown = moderator.get(report(owner, html.unescape(link))).text
    assert ("The previewed one" in shown, "The live one" in shown, "Keeps bees" in shown) == (True, False, is_on)
    assert visitor.get(f"/report/{owner.handle}/?preview={token}x").status_code == 404
