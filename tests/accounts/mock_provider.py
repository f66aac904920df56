"""A sign-in provider on loopback. It speaks OpenID Connect, and the little of GitHub's API that allauth uses."""

import base64
import hashlib
import json
import time
from http.server import BaseHTTPRequestHandler
from urllib.parse import parse_qsl, urlencode, urlsplit

import jwt

CLIENT_ID, SECRET = "oneself", "the secret that the provider gave the operator"


class MockProvider(BaseHTTPRequestHandler):
    """Signs in whoever `server.person` describes, without asking."""

    def do_GET(self):
        url, person, origin = urlsplit(self.path), self.server.person, self.server.origin
        if url.path == "/authorize":
            self.server.asked = asked = dict(parse_qsl(url.query))
            self.send_response(302)
            self.send_header("Location", f"{asked['redirect_uri']}?{urlencode({'code': '1', 'state': asked['state']})}")
            self.end_headers()
            return
        endpoints = {"authorization_endpoint": "authorize", "token_endpoint": "token", "userinfo_endpoint": "userinfo"}
        documents = {
            "/.well-known/openid-configuration": {"issuer": origin, "jwks_uri": f"{origin}/keys"}
            | {name: f"{origin}/{path}" for name, path in endpoints.items()},
            "/userinfo": person,
            "/user": {"id": person["sub"], "login": "octocat", "email": person["email"]},
            "/user/emails": [
                {"email": person["email"], "primary": True, "verified": person["email_verified"]},
                {"email": f"other-{person['email']}", "primary": False, "verified": False},
            ],
        }
        self.answer(200, documents[url.path])

    def do_POST(self):
        form = dict(parse_qsl(self.rfile.read(int(self.headers["Content-Length"])).decode()))
        challenge = base64.urlsafe_b64encode(hashlib.sha256(form.get("code_verifier", "").encode()).digest())
        proved = self.server.asked.get("code_challenge") in (None, challenge.decode().rstrip("="))
        if form["client_secret"] != SECRET or not proved:
            self.answer(401, {"error": "invalid_client"})
            return
        now = int(time.time())
        claims = {"iss": self.server.origin, "aud": CLIENT_ID, "iat": now, "exp": now + 60, **self.server.person}
        self.answer(200, {"access_token": "token", "token_type": "Bearer", "id_token": jwt.encode(claims, SECRET)})

    def answer(self, status, document):
        self.send_response(status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        self.wfile.write(json.dumps(document).encode())
