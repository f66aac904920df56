from playwright.sync_api import expect

from grants.oauth.models import Client
from publicsite.moderation.tasks import count_calls
from tests.cast import PASSWORD, make_user
from tests.contexts.kinds.files.samples import picture, upload
from tests.grants.oauth.program import Program
from tests.publicsite.moderation.cases import OFFER, account_path, decide, notice_path, report
from tests.publicsite.people import public_page
from tests.publicsite.sites.builder import go_live
from tests.support.browser import check_page


def test_from_a_report_to_hiding_the_notice_and_reinstating(open_page, page, owner, me, home):
    image = upload(me, picture(), "coins.png")["id"]
    body = "Send **one coin** and get ten back.\n\n## Facts\n- statement: Has never lost a coin\n"
    public_page(me, "offer", body, front=f"title: Free coins\nfiles: [{image}]\n")
    visitor, console, offer = open_page(), open_page(), f"{home}p/{OFFER}/"
    visitor.goto(offer)
    visitor.get_by_role("link", name="Report this page").click()
    visitor.get_by_label("Spam or a scam").check()
    visitor.get_by_label("What should the moderators know?").fill("It promises money for nothing.")
    check_page(visitor, "report-form")
    visitor.get_by_role("button", name="Send the report").click()
    expect(visitor.get_by_role("heading", name="Your report was sent")).to_be_visible()
    check_page(visitor)

    console.goto(f"/admin/reports/?q={owner.handle}")
    console.get_by_label("Handle or email").fill(make_user("mo", is_staff=True).handle)
    console.get_by_label("Password").fill(PASSWORD)
    console.get_by_role("button", name="Sign in").click()
    expect(console.get_by_text("It promises money for nothing.")).to_be_visible()
    check_page(console)
    console.get_by_role("link", name="Spam or a scam").click()
    expect(console.get_by_role("img", name="coins.png")).not_to_have_js_property("naturalWidth", 0)
    console.get_by_label("Hide the page").check()
    console.get_by_label("Reason").fill("Offers of free money are not allowed.")
    check_page(console, "admin-report")
    console.get_by_role("button", name="Decide").click()
    expect(console.get_by_role("status")).to_have_text("Page hidden")
    assert visitor.goto(offer).status == 404

    page.goto("/app/public/notices/")
    check_page(page)
    page.get_by_role("link", name="Read the notice").click()
    expect(page.get_by_text("Offers of free money are not allowed.")).to_be_visible()
    rewritten = "---\nvisibility: public\ntitle: Old coins\n---\nI collect old coins."
    me.put_page(
        source="profile", slug="offer", markdown=rewritten, hash=me.get_page(source="profile", slug="offer")["hash"]
    )
    page.get_by_label("Your answer").fill("It was a joke. I have rewritten it.")
    page.get_by_label("Show the moderators the page as it is now").check()
    page.get_by_role("button", name="Send the answer").click()
    expect(page.get_by_text("Awaiting a reply")).to_be_visible()
    check_page(page, "notice")

    console.goto(f"/admin/decisions/?q={owner.handle}")
    check_page(console)
    console.get_by_role("link", name="Page hidden").click()
    expect(console.get_by_role("heading", name="Old coins")).to_be_visible()
    check_page(console, "admin-decision")
    console.get_by_label("Your reply to the owner").fill("Thank you. It is back.")
    console.get_by_role("button", name="Reinstate").click()
    expect(console.get_by_text("Reinstated. The owner can read your reply.")).to_be_visible()
    assert visitor.goto(offer).status == 200
    page.goto("/app/")
    page.get_by_role("link", name="Read the notice").click()
    expect(page.get_by_text("Thank you. It is back.")).to_be_visible()


def test_the_rest_of_the_console_is_usable(open_page, owner, home, administrator):
    go_live(owner)
    site_report, program = report(owner, "site=1"), Program()
    program.call(program.connect(owner))
    count_calls()
    administrator.post("/admin/signup/", {"note": "For Bea", "days": 14})
    console = open_page(make_user("root", is_staff=True, is_superuser=True))
    console.goto(account_path(owner))
    expect(console.get_by_label("The page to hide")).to_be_hidden()
    console.get_by_label("Hide a page").check()
    console.get_by_label("The page to hide").select_option(OFFER)
    console.get_by_label("Reason").fill("Offers of free money are not allowed.")
    console.get_by_role("button", name="Decide").click()
    expect(console.get_by_role("heading", name="Page hidden")).to_be_visible()

    client = Client.objects.get(client_id=program.client_id)
    pages = {name: f"/admin/{name}/" for name in ("profiles", "accounts", "clients", "signup", "log")}
    pages |= {"overview": "/admin/", "account": account_path(owner), "client": f"/admin/clients/{client.pk}/"}
    for name, path in {**pages, "site-report": site_report}.items():
        console.goto(path)
        check_page(console, f"admin-{name}")


def test_the_console_and_a_suspension_read_in_chinese(open_page, owner, home, moderator):
    path = report(owner)
    decision = decide(moderator, path, "suspension", "多次发布诈骗内容。")
    console = open_page(make_user("mo", is_staff=True), locale="zh-CN")
    console.goto("/admin/")
    expect(console.get_by_role("heading", name="概览")).to_be_visible()
    check_page(console, "admin-overview-zh")
    page = open_page(owner, locale="zh-CN")
    page.goto("/app/")
    page.get_by_role("link", name="查看原因并答复").click()
    page.wait_for_url(f"**{notice_path(decision)}")
    check_page(page, "notice-zh")
