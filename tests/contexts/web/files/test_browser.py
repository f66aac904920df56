import asyncio
import re

from playwright.sync_api import expect

from tests.agents import agent_for, grant_key, mcp_client
from tests.contexts.kinds.files import samples
from tests.support.browser import check_page

ASSISTANT = ["profile:write", "career:write", "notes:write", "choices:write"]


def choose(page, **files):
    given = [{"name": name, "mimeType": "application/octet-stream", "buffer": data} for name, data in files.items()]
    page.locator("input[type=file]").set_input_files(given)
    page.get_by_role("button", name="Upload").click()


async def write_a_career_page(url, key):
    async with mcp_client(url, key) as client:
        listed = {tool.name for tool in (await client.list_tools()).tools}

        async def call(name, **arguments):
            assert name in listed
            return (await client.call_tool(name, arguments)).structured_content

        (item,) = re.findall(r"résumé\.pdf.*(file_\w+)", (await call("who_am_i"))["markdown"])
        assert (await call("search", query="compiler engineer", kind="file"))["results"][0]["id"] == item
        job = (await call("extract_file", id=item))["text"].splitlines()[2]
        return await call("put_page", source="career", slug="history", markdown=f"---\nfiles: [{item}]\n---\n{job}\n")


def test_an_agent_turns_an_uploaded_resume_into_a_career_page(page, live, owner, me):
    page.goto("/app/files/")
    choose(page, **{"résumé.pdf": samples.resume(), "scan.pdf": samples.pdf_of(samples.SCAN), "old.bin": b"\0\1\0\0\2"})
    expect(page.get_by_text("“old.bin” was not uploaded")).to_be_visible()
    expect(page.get_by_text("Reading…")).to_have_count(0, timeout=60_000)
    expect(page.get_by_text("Scanned")).to_be_visible()
    check_page(page)

    written = asyncio.run(write_a_career_page(f"{live.url}/mcp", grant_key(owner, *ASSISTANT)[1]))
    assert written["status"] == "saved"
    assert "Compiler engineer at Example Ltd" in me.get_page(source="career", slug="history")["markdown"]

    page.get_by_role("link", name="résumé.pdf").click()
    expect(page.get_by_role("link", name="history")).to_be_visible()
    check_page(page, "file")


def test_a_photo_comes_by_upload_url_and_is_attached_deleted_and_restored(page, open_page, owner, me):
    me.put_page(source="profile", slug="about", markdown="---\nvisibility: public\n---\n# About me\n")
    visitor = open_page()
    visitor.goto("/upload/" + agent_for(owner, *ASSISTANT).file_upload()["upload_url"].rpartition("/")[2])
    check_page(visitor, "upload-link")
    choose(visitor, **{"<b>me.jpg": samples.located_picture("JPEG")})
    item = visitor.locator("main code").inner_text()

    page.goto(f"/app/files/{item}/")
    assert page.get_by_alt_text("<b>me.jpg").evaluate("image => image.naturalWidth") == 30
    page.get_by_label("Attach to a page").fill("profile/about")
    page.get_by_role("button", name="Attach").click()
    expect(page.get_by_role("button", name="Detach")).to_be_visible()
    assert me.file_list(source="profile", slug="about")["files"][0]["id"] == item

    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_text("This file is in the trash")).to_be_visible()
    assert me.file_url(id=item)["error"] == "not_found"
    page.goto("/app/files/?trash")
    page.get_by_role("button", name="Restore").click()
    page.get_by_role("button", name="Detach").click()
    expect(page.get_by_text("Detached from")).to_be_visible()
    assert me.file_list(source="profile", slug="about")["files"] == []
