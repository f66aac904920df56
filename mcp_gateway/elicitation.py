"""Shows `ask_user` as a form in the client (MCP elicitation).

The tool returns the form, and the client repeats the call with the answer, so any process can serve either request.
Protocol revisions before 2026 need a request from server to client instead, so those clients use `record_choice`.
"""

from collections.abc import Mapping
from typing import Any

import mcp_types as types
from django.conf import settings
from django.utils import translation
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _
from mcp.server.request_state import RequestStateBoundary, RequestStateSecurity
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from accounts.errors import Conflict
from agent_api.invoke import invoke
from agent_api.table import operation_named
from contexts.core.access import Access
from contexts.kinds.choices.services.questions import RESEMBLANCE, is_worth_showing
from contexts.kinds.choices.state import DECLINE, RETHINK
from contexts.kinds.choices.visibility import QUESTION_LIFETIME
from mcp_gateway.caller import Context, access_of

Answer = dict[str, Any]

_FORM = "answer"
# The form that follows when "I have another idea" came with no words.
_WORDS_FORM = "own_words"


def state_boundary(*, audience: str) -> RequestStateBoundary:
    """Protects the question's id in `request_state`, so that it is valid only for the same call and grant."""
    secrets = [settings.SECRET_KEY, *settings.SECRET_KEY_FALLBACKS]
    security = RequestStateSecurity(
        keys=[salted_hmac(__name__, "state", secret, algorithm="sha256").digest() for secret in secrets],
        ttl=QUESTION_LIFETIME.total_seconds(),
        bind_principal=lambda context: str(getattr(access_of(context).actor, "pk", "")),
    )
    return RequestStateBoundary(security, default_audience=audience)


def supports_forms(context: Context) -> bool:
    capabilities = context.session.client_capabilities
    elicitation = capabilities.elicitation if capabilities else None
    if elicitation is None or context.protocol_version not in MODERN_PROTOCOL_VERSIONS:
        return False
    # A client that names no mode means forms.
    return elicitation.form is not None or elicitation.url is None


def ask_with_form(access: Access, params: types.CallToolRequestParams) -> Answer | types.InputRequiredResult:
    responses = params.input_responses or {}
    response = responses.get(_WORDS_FORM) or responses.get(_FORM)
    if params.request_state is None or not isinstance(response, types.ElicitResult):
        asked = _ask(access, params)
        if asked["source"] != "pending":
            return asked
        with _in_owners_language(access):
            return _input_required(_FORM, asked["id"], _message(asked, params.arguments or {}), _fields(asked))
    # A form that was only closed leaves the question open, with its answer_url.
    if response.action == "cancel":
        return _ask(access, params)

    with _in_owners_language(access):
        given = _choice_arguments(response)
        if given is None and _WORDS_FORM not in responses:
            field = {"type": "string", "title": _("Your own answer"), "minLength": 1}
            return _input_required(_WORDS_FORM, params.request_state, _("What is your idea?"), {"own_words": field})
    if given is None:
        return _ask(access, params)
    try:
        return invoke(access, operation_named("record_choice"), {"id": params.request_state, **given})
    except Conflict:
        # Answered on the web while the form was open, or this retry was sent twice.
        return _ask(access, params)


def _ask(access: Access, params: types.CallToolRequestParams) -> Answer:
    return invoke(access, operation_named("ask_user"), params.arguments or {})


def _in_owners_language(access: Access) -> translation.override:
    return translation.override(access.owner.language or settings.LANGUAGE_CODE)


def _input_required(name: str, question_id: str, message: str, fields: Answer) -> types.InputRequiredResult:
    schema = {"type": "object", "properties": fields, "required": [next(iter(fields))]}
    request = types.ElicitRequest(params=types.ElicitRequestFormParams(message=message, requested_schema=schema))
    return types.InputRequiredResult(input_requests={name: request}, request_state=question_id)


def _message(asked: Answer, arguments: Mapping[str, Any]) -> str:
    parts = [str(arguments["question"]), str(arguments.get("context") or "")]
    if asked["history"] and is_worth_showing(asked["history"][0]["similarity"]):
        closest = asked["history"][0]
        parts.append(
            _("Your closest earlier answer, on %(day)s: “%(choice)s” to “%(question)s”")
            % {"day": closest["at"][:10], "choice": closest["choice"], "question": closest["question"]}
        )
    for option in asked["options"]:
        points = [(_("For: %(points)s"), option["pros"]), (_("Against: %(points)s"), option["cons"])]
        lines = [f"  {label % {'points': text}}" for label, text in points if text]
        parts.append("\n".join([f"• {option['label']}", *lines]))
    return "\n\n".join(filter(None, parts))


def _fields(asked: Answer) -> Answer:
    """Nothing is preselected: the closest earlier answer may be to a different question."""
    earlier = [choice["choice"] for choice in asked["history"][:1] if choice["own_words"] and _is_similar(choice)]
    labels = [*earlier, *(option["label"] for option in asked["options"])]
    extras = [_("I have another idea"), _("Show me other options")]
    return {
        "choice": {"type": "string", "title": _("Your choice"), "enum": list(dict.fromkeys([*labels, *extras]))},
        "own_words": {
            "type": "string",
            "title": _("Your own answer"),
            "description": _("Your other idea, or a remark on your choice. It is kept exactly as you write it."),
        },
    }


def _is_similar(earlier: Answer) -> bool:
    """An earlier free-text answer is offered as an option only if its question was similar."""
    return bool((earlier["similarity"] or 0) >= RESEMBLANCE)


def _choice_arguments(response: types.ElicitResult) -> dict[str, str] | None:
    """The arguments of `record_choice`, or None if the person has yet to give their words."""
    if response.action == "decline":
        return {"choice": DECLINE}
    content = response.content or {}
    choice, words = (str(content.get(name) or "") for name in ("choice", "own_words"))
    if choice == _("Show me other options"):
        return {"choice": RETHINK}
    if choice in ("", _("I have another idea")):
        return {"choice": words} if words.strip() else None
    return {"choice": choice, "note": words}
