"""An OAuth client for tests, and the person who answers it. No redirect is ever followed."""

import base64
import hashlib
import secrets
from urllib.parse import parse_qsl, urlencode, urlsplit

from django.test import Client

from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, Connection

CALLBACK = "http://127.0.0.1:4100/callback"
APPROVE = {"answer": "approve", "preset": "assistant"}


def caller(user=None, **options):
    """Each claims an address of its own in the range kept for documentation, since limits count by address."""
    client = Client(REMOTE_ADDR=f"2001:db8:{secrets.token_hex(2)}:{secrets.token_hex(2)}::1", **options)
    if user:
        client.force_login(user)
    return client


def answer_in(response):
    assert response.status_code == 303, response.content
    return dict(parse_qsl(urlsplit(response["Location"]).query))


class Program:
    def __init__(self, *, client_id=None, redirect=CALLBACK, **metadata):
        self.http = caller(enforce_csrf_checks=True)
        self.redirect = redirect
        self.verifier = secrets.token_urlsafe(48)
        self.registration = {"client_id": client_id} if client_id else self.register(**metadata).json()
        self.client_id = self.registration.get("client_id")

    def register(self, path="/oauth/register", **metadata):
        defaults = {
            "client_name": "Test program",
            "redirect_uris": [self.redirect],
            "grant_types": [CODE_GRANT, "refresh_token", DEVICE_GRANT],
            "token_endpoint_auth_method": "none",
        }
        return self.http.post(path, defaults | metadata, content_type="application/json")

    def authorize_url(self, path="/oauth/authorize", **changes):
        challenge = base64.urlsafe_b64encode(hashlib.sha256(self.verifier.encode()).digest()).decode().rstrip("=")
        query = {
            "response_type": "code",
            "client_id": self.client_id,
            "redirect_uri": self.redirect,
            "state": "a b&c",
            "code_challenge": challenge,
            "code_challenge_method": "S256",
        }
        return f"{path}?{_form(query | changes)}"

    def post(self, path, *, headers=None, **fields):
        body = _form({"client_id": self.client_id} | fields)
        return self.http.post(path, body, content_type="application/x-www-form-urlencoded", headers=headers)

    def code_from(self, user, *, form=None, **query):
        return answer_in(caller(user).post(self.authorize_url(**query), APPROVE | (form or {})))["code"]

    def exchange(self, code, path="/oauth/token", **changes):
        fields = {"grant_type": CODE_GRANT, "code_verifier": self.verifier, "redirect_uri": self.redirect}
        return self.post(path, code=code, **fields | changes)

    def connect(self, user, **options):
        response = self.exchange(self.code_from(user, **options))
        assert response.status_code == 200, response.content
        return response.json()

    def refresh(self, tokens, **fields):
        return self.post("/oauth/token", grant_type="refresh_token", refresh_token=tokens["refresh_token"], **fields)

    def start_device(self, **fields):
        return self.post("/oauth/device/auth", **fields)

    def poll(self, started):
        return self.post("/oauth/token", grant_type=DEVICE_GRANT, device_code=started["device_code"])

    def call(self, tokens, path="/pcp/v1/whoami"):
        return self.http.get(path, headers={"Authorization": f"Bearer {tokens['access_token']}"})

    def grant_of(self, user):
        return Connection.objects.filter(client__client_id=self.client_id, grant__owner=user).latest("pk").grant


def _form(fields):
    return urlencode({name: value for name, value in fields.items() if value is not None}, doseq=True)
