from rest_framework.request import Request
from rest_framework.response import Response

from agent_api.hooks.clients import Client
from agent_api.hooks.events import read_event
from agent_api.hooks.services import context_for
from agent_api.rest.parsers import JSONObjectParser
from agent_api.rest.views import AgentView


class HookView(AgentView):
    http_method_names = ["post"]
    parser_classes = (JSONObjectParser,)

    def post(self, request: Request, client: Client, handle: str | None = None) -> Response:
        event = read_event(request.data)
        # Django reads a header as Latin-1, and git gives UTF-8.
        project = request.headers.get("OneSelf-Project", "").encode("latin-1", "replace").decode(errors="replace")
        context = context_for(self.get_access().in_project(project), client, event)
        if not context:
            return Response({})
        # Add no other field: Codex drops a reply that has one it does not know.
        return Response({"hookSpecificOutput": {"hookEventName": event.hook_event_name, "additionalContext": context}})
