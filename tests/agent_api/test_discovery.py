import hashlib
import io
import json
import re
import shlex
import zipfile
from urllib.parse import urlsplit

import pytest
from django.conf import settings

from agent_api.discovery.skillset import all_skills
from agent_api.table import OPERATIONS
from scripts import reference
from tests.agents import grant_key
from tests.grants.oauth.program import APPROVE, caller
from tests.support.browser import check_page

pytestmark = pytest.mark.usefixtures("db", "no_model")


def commands_in(markdown):
    return [block.replace("\\\n", "") for block in re.findall(r"```sh\n(curl .*?)```", markdown, re.DOTALL)]


def curl(http, command, variables):
    """Sends what the command would."""
    words = iter(shlex.split(re.sub(r"\$(\w+)", lambda name: variables[name[1]], command))[1:])
    url, headers, data = "", {"Content-Type": "application/x-www-form-urlencoded"}, []
    for word in words:
        if word == "-H":
            headers.update([next(words).split(": ")])
        elif word == "-d":
            data.append(next(words))
        else:
            url = word
    return http.generic("POST" if data else "GET", url, "&".join(data), headers.pop("Content-Type"), headers=headers)


def test_the_document_names_every_operation_and_the_limits_in_force(client, settings):
    settings.ONESELF_PAGE_BYTES = 1234

    site = client.get("/.well-known/pcp").json()

    assert (site["protocol"], site["limits"]["page_bytes"]) == ("pcp", 1234)
    assert [operation["name"] for operation in site["operations"]] == list(OPERATIONS)


def test_every_address_and_header_in_the_document_works(client, owner):
    site = client.get(f"/u/{owner.handle}/.well-known/pcp/").json()
    _, key = grant_key(owner, "*:read")
    documents = [site[name] for name in ("openapi", "reference", "skill", "skills_index")]
    documents += [url for name, url in site["oauth"].items() if name.endswith("_metadata")]

    assert site["mcp"] == f"{settings.ONESELF_ORIGIN}/u/{owner.handle}/mcp"
    assert [client.get(url).status_code for url in documents] == [200] * 6
    for header in site["auth"]["headers"]:
        name, value = re.sub("<.*>", key, header).split(": ")
        assert client.get(f"{site['api_base']}/whoami", headers={name: value}).status_code == 200


def test_the_document_does_not_tell_who_has_an_account(client, owner):
    theirs, nobodys = (client.get(f"/u/{handle}/.well-known/pcp").text for handle in (owner.handle, "nobody"))

    assert theirs.replace(owner.handle, "nobody") == nobodys


def test_the_signposts_links_open(client):
    links = re.findall(r"\]\((\S+)\)", client.get("/llms.txt").text)

    assert [client.get(link).status_code for link in links] == [200] * 3


def test_the_archive_matches_its_digest_and_the_operations(client, me):
    (entry,) = client.get("/.well-known/agent-skills/index.json").json()["skills"]
    packed = client.get(entry["url"]).content
    archive = zipfile.ZipFile(io.BytesIO(packed))

    assert entry["digest"] == f"sha256:{hashlib.sha256(packed).hexdigest()}"
    assert me.list_skills()["skills"] == [{"name": "oneself", "description": entry["description"]}]
    assert me.get_skill(name="oneself")["files"] == archive.namelist()
    for file in archive.namelist():
        assert me.get_skill(name="oneself", file=file)["markdown"] == archive.read(file).decode()


def test_only_the_skills_own_files_are_served(client, me):
    assert me.get_skill(name="other")["error"] == "not_found"
    assert me.get_skill(name="oneself", file="../../urls.py")["error"] == "not_found"
    for path in ["other.zip", "oneself/missing.md"]:
        assert client.get(f"/.well-known/agent-skills/{path}").status_code == 404


def test_the_skill_names_only_operations_and_files_that_exist():
    skill = all_skills()["oneself"]
    schemas = json.dumps([[each.input_schema, each.output_schema] for each in OPERATIONS.values()])

    for file in ["SKILL.md", "references/pages.md"]:
        for name in re.findall(r"`([a-z]+(?:_[a-z]+)+)`", skill.files[file]):
            assert name in OPERATIONS or f'"{name}"' in schemas, name
    assert set(re.findall(r"\]\((\S+\.md)\)", skill.files["SKILL.md"])) == skill.files.keys() - {"SKILL.md"}


def test_the_skills_commands_connect_write_and_read(owner):
    files, agent, known = all_skills()["oneself"].files, caller(), {}
    for command in commands_in(files["references/connecting.md"]):
        response = curl(agent, command, known)
        assert response.status_code in (200, 201), command
        known |= response.json()
        if page := response.json().get("verification_uri_complete"):
            caller(owner).post(page, APPROVE)
    read, write = commands_in(files["SKILL.md"])
    known["ONESELF_KEY"] = known["access_token"]

    assert curl(agent, write, known).json()["status"] == "saved"
    assert "Lives in Bergen" in curl(agent, read, known).json()["markdown"]


def test_the_skills_sample_page_is_read_as_it_says(me):
    sample = re.search(r"```markdown\n(.*?)```", all_skills()["oneself"].files["references/pages.md"], re.DOTALL)[1]

    assert me.put_page(source="career", slug="work", markdown=sample)["warnings"] == []
    assert [fact["statement"] for fact in me.recall()["facts"]] == ["Works at Example Ltd"]


def test_the_reference_shows_every_operation_with_our_own_assets(open_page, live):
    page, hosts = open_page(), set()
    page.on("request", lambda request: hosts.add(urlsplit(request.url).netloc))

    page.goto("/reference/")

    assert page.get_by_role("heading", level=2).all_text_contents() == list(OPERATIONS)
    assert hosts == {urlsplit(live.url).netloc}
    # The entries are all alike, and axe takes seconds over sixty of them.
    page.locator("section:nth-of-type(n+9)").evaluate_all("sections => sections.forEach((each) => each.remove())")
    check_page(page)


def test_the_table_in_the_docs_is_current():
    assert reference.PAGE.read_text() == reference.current_text(), "Run `python -m scripts.reference`."
