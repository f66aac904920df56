"""The OAuth endpoints that a client calls directly, without a browser."""

import json

from django.conf import settings
from django.db import transaction
from django.http import HttpRequest, HttpResponse, JsonResponse
from oauthlib.common import Request
from oauthlib.oauth2.rfc6749.errors import UnauthorizedClientError, UnsupportedGrantTypeError

from accounts.ratelimit import count_attempt
from grants.oauth import audiences, clients, devices, tokens
from grants.oauth.flows import BEARER, FLOWS, REVOCATION
from grants.oauth.http import address_of, for_programs, json_body, posted
from grants.oauth.models import DEVICE_GRANT

_NEXT_STEPS = {
    "invalid_client": "The client is unknown or blocked, or its secret is wrong. Register again.",
    "invalid_grant": "The code or token is wrong, used, expired or revoked. Ask for consent again.",
    "unauthorized_client": "The client did not list this grant type when it registered.",
    "authorization_pending": "The person has not answered yet. Wait for the interval, then ask again.",
    "slow_down": f"Add {devices.SLOW_DOWN_SECONDS} seconds to the interval, then ask again.",
    "access_denied": "The person declined.",
    "expired_token": "The person did not answer in time. Start again for a new code.",
}


@for_programs("POST")
def register(request: HttpRequest) -> HttpResponse:
    clients.count_registration(address_of(request))
    return JsonResponse(clients.register_client(json_body(request)), status=201)


@for_programs("POST")
def token(request: HttpRequest) -> HttpResponse:
    params = _read_request(request)
    if params.grant_type not in FLOWS:
        raise UnsupportedGrantTypeError(f"grant_type must be one of: {', '.join(FLOWS)}.")
    # oauthlib returns its errors instead of raising them, so ending a connection after a replay is committed.
    with transaction.atomic():
        headers, body, status = FLOWS[params.grant_type].create_token_response(params, BEARER)
    answer = json.loads(body)
    if next_step := _NEXT_STEPS.get(answer.get("error")):
        answer.setdefault("error_description", next_step)
    return JsonResponse(answer, status=status, headers={k: v for k, v in headers.items() if k != "Content-Type"})


@for_programs("POST")
def revoke(request: HttpRequest) -> HttpResponse:
    params = _read_request(request)
    REVOCATION.validate_revocation_request(params)
    with transaction.atomic():
        tokens.revoke(params.token, client=params.client)
    return JsonResponse({})


@for_programs("POST")
def device_authorization(request: HttpRequest) -> HttpResponse:
    count_attempt(f"device:{address_of(request)}", limit=settings.ONESELF_OAUTH_REGISTRATIONS_PER_MINUTE, seconds=60)
    params = _read_request(request)
    FLOWS[DEVICE_GRANT].validate_client_authentication(params)
    if DEVICE_GRANT not in params.client.grant_types:
        raise UnauthorizedClientError(f"Register with {DEVICE_GRANT} in grant_types.")
    audiences.audience_of(params.resources)
    return JsonResponse(devices.start(params.client, resources=params.resources))


def _read_request(request: HttpRequest) -> Request:
    params = posted(request)
    clients.refresh_document(params.client_id or "", address=address_of(request))
    return params
