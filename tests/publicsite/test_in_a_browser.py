from tests.contexts.kinds.files.samples import picture, upload
from tests.publicsite.people import public_page
from tests.support.browser import check_page

ABOUT = """I build compilers and teach the people who use them. Lately: [[career/notes-on-parsing]].

## Facts
- statement: Lives in Lisbon
- statement: Speaks English, Portuguese and 中文
- statement: Maintains a small <script>open</script> source parser

## Timeline
- 2024-06 | Joined Example Ltd | Back end of the query compiler
- 2019 | Finished a degree in mathematics
"""


def test_the_owner_previews_publishes_and_shares(page, open_page, owner, me):
    photo = upload(me, picture(), "me.png")["id"]
    public_page(me, "about", ABOUT, front=f"files: [{photo}]\n")
    public_page(me, "skills", "- Rust and Python\n- Type systems", front="title: Skills\npinned: true\n")
    public_page(me, "notes-on-parsing", "# Notes on parsing\nWhy errors matter most.", "private", source="career")
    public_page(me, "references", "# References\nOn request.", "recruiter", source="career")

    page.goto("/app/public/choose/")
    check_page(page)
    row = page.get_by_role("listitem").filter(has_text="Notes on parsing")
    row.get_by_role("combobox").select_option("public")
    row.get_by_role("button").click()
    page.get_by_role("link", name="Public profile").click()
    page.get_by_label("Name", exact=True).fill("Ada Example")
    page.get_by_role("button", name="Save").click()
    check_page(page)
    page.get_by_label("Headline").fill("Compiler engineer in Lisbon")
    page.get_by_role("button", name="Make my profile public").click()
    page.get_by_role("button", name="Turn it off").wait_for()

    visitor = open_page()
    visitor.goto(f"/u/{owner.handle}/")
    check_page(visitor, "profile")
    assert visitor.locator(".profile-photo").evaluate("image => image.naturalWidth")
    assert "Compiler engineer in Lisbon" in visitor.content()
    assert "References" not in visitor.content()
    visitor.get_by_role("link", name="Notes on parsing").first.click()
    check_page(visitor, "profile-page")
    assert visitor.context.cookies() == []

    page.goto("/app/public/links/new/")
    page.get_by_label("Who is it for?").fill("Example Ltd")
    page.get_by_role("button", name="Preview").click()
    page.locator("#preview").get_by_role("link", name="References").wait_for()
    check_page(page)
    page.get_by_label("Kind of reader").select_option("friend")
    page.get_by_role("button", name="Make this link").click()
    page.get_by_text("Check the new preview first").wait_for()
    check_page(page, "changed-link")
    page.get_by_label("Kind of reader").select_option("recruiter")
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**tier=recruiter**")
    page.get_by_role("button", name="Make this link").click()
    address = page.locator("#share-link").inner_text()
    check_page(page, "made-link")
    visitor.goto(address)
    visitor.get_by_role("link", name="References").wait_for()
    check_page(visitor, "share")
    page.get_by_role("link", name="Done").click()
    check_page(page)
