"""Anyone may fetch a plugin. It holds no credential, and nothing about an account."""

from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST, require_safe
from dulwich.errors import GitProtocolError

from accounts.errors import Invalid
from agent_api.hooks.clients import Client
from agent_api.http import refusal_response
from agent_api.plugins import git
from agent_api.plugins.files import plugin_files

# A fetch of one commit asks in a few hundred bytes.
MAX_REQUEST_BYTES = 16 * 1024

_USE_GIT = "This is a git repository. Give its address to the client, or to `git clone`."


@never_cache
@require_safe
def refs(request: HttpRequest, client: Client, sends_prompts: bool) -> HttpResponse:
    if request.GET.get("service") != git.SERVICE:
        return refusal_response(Invalid(_USE_GIT))
    repository = git.repository_of(plugin_files(client, sends_prompts=sends_prompts))
    return HttpResponse(git.advertise_refs(repository), content_type=f"application/x-{git.SERVICE}-advertisement")


@csrf_exempt
@never_cache
@require_POST
def pack(request: HttpRequest, client: Client, sends_prompts: bool) -> HttpResponse:
    repository = git.repository_of(plugin_files(client, sends_prompts=sends_prompts))
    try:
        packed = git.upload_pack(repository, request.read(MAX_REQUEST_BYTES))
    # dulwich raises each of these for one malformed request or another.
    except (GitProtocolError, ValueError, LookupError, AssertionError):
        return refusal_response(Invalid(_USE_GIT))
    return HttpResponse(packed, content_type=f"application/x-{git.SERVICE}-result")
