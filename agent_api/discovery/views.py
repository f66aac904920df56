"""None of these takes a credential or reads an account."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.addresses import absolute
from accounts.errors import NotFound
from agent_api.discovery.document import discovery_document
from agent_api.discovery.reference import entries
from agent_api.discovery.skillset import SKILLS_PATH, all_skills, skill_named
from agent_api.http import refusal_response
from grants.oauth.http import for_programs

INDEX_SCHEMA = "https://schemas.agentskills.io/discovery/0.2.0/schema.json"

_LLMS_TXT = """\
# OneSelf

> A person keeps who they are here once. Any agent reads and maintains it, within a grant that they approve.

With MCP, connect to {mcp}. Without it, read the skill: it shows how to connect with HTTP alone.

## Start here

- [The skill]({skill}): how to connect, and what is worth keeping
- [Discovery]({discovery}): every address and limit
- [OpenAPI]({openapi}): every operation
"""


@for_programs("GET", "HEAD")
def discovery(request: HttpRequest, handle: str | None = None) -> HttpResponse:
    return JsonResponse(discovery_document(handle))


@for_programs("GET", "HEAD")
def llms_txt(request: HttpRequest) -> HttpResponse:
    text = _LLMS_TXT.format(discovery=absolute("/.well-known/pcp"), **discovery_document(None))
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@for_programs("GET", "HEAD")
def skills_index(request: HttpRequest) -> HttpResponse:
    skills = [
        {
            "name": skill.name,
            "type": "archive",
            "description": skill.description,
            "url": absolute(f"{SKILLS_PATH}/{skill.name}.zip"),
            "digest": skill.digest,
        }
        for skill in all_skills().values()
    ]
    return JsonResponse({"$schema": INDEX_SCHEMA, "skills": skills})


@for_programs("GET", "HEAD")
def skill_archive(request: HttpRequest, name: str) -> HttpResponse:
    try:
        return HttpResponse(skill_named(name).archive, content_type="application/zip")
    except NotFound as refusal:
        return refusal_response(refusal)


@for_programs("GET", "HEAD")
def skill_file(request: HttpRequest, name: str, file: str) -> HttpResponse:
    try:
        return HttpResponse(skill_named(name).text_of(file), content_type="text/markdown; charset=utf-8")
    except NotFound as refusal:
        return refusal_response(refusal)


@require_safe
def reference(request: HttpRequest) -> HttpResponse:
    context = {"site": discovery_document(None), "origin": absolute(""), "entries": entries()}
    return render(request, "discovery/reference.html", context)
