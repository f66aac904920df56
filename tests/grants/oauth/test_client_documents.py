"""Client ID metadata documents. Every address here is that of a mock on loopback, which the test starts."""

import ipaddress
import json
import secrets
import ssl
from datetime import UTC, datetime, timedelta
from http.server import BaseHTTPRequestHandler

import pytest
import time_machine
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec
from django.utils import timezone
from oauth2_provider import cimd

from grants.oauth.models import CODE_GRANT, DEVICE_GRANT, Client
from tests.grants.oauth.person import listening
from tests.grants.oauth.program import CALLBACK, Program, caller


class Publisher:
    """An HTTPS host with one document."""

    def __init__(self, port):
        self.host = f"127.0.0.1:{port}"
        self.url = f"https://{self.host}/{secrets.token_hex(4)}/client.json"
        self.document = {"client_id": self.url, "client_name": "Published", "redirect_uris": [CALLBACK]}
        self.status, self.headers, self.body = 200, {"Content-Type": "application/json"}, None
        self.requests = []


class Serving(BaseHTTPRequestHandler):
    def do_GET(self):
        publisher = self.server.publisher
        publisher.requests.append(self.path)
        self.send_response(publisher.status)
        for name, value in publisher.headers.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(publisher.body or json.dumps(publisher.document).encode())


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name.from_rfc4514_string("CN=mock")
    now = datetime.now(UTC)
    signed = (
        x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(days=1), now + timedelta(days=9))
        .add_extension(x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))]), critical=False)
        .sign(key, hashes.SHA256())
    )
    pem, path = serialization.Encoding.PEM, tmp_path_factory.mktemp("tls") / "mock.pem"
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(signed.public_bytes(pem) + private)
    return path


@pytest.fixture
def guarded(certificate, monkeypatch, db):
    """A publisher that would serve its document, if the guard let a request through."""
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with listening(Serving, tls=tls) as server:
        server.publisher = Publisher(server.server_port)
        yield server.publisher


@pytest.fixture
def publisher(guarded, monkeypatch):
    """The same, with the guard told to count the mock's address as public."""
    monkeypatch.setattr(cimd, "_ip_is_public", lambda address: address == "127.0.0.1")
    return guarded


def status_for(client_id, user):
    return caller(user).get(Program(client_id=client_id).authorize_url()).status_code


def test_a_document_as_real_clients_write_it_is_read_once(publisher, owner, person):
    publisher.document |= {
        "grant_types": [CODE_GRANT, "refresh_token", DEVICE_GRANT, "urn:ietf:params:oauth:grant-type:jwt-bearer"],
        "token_endpoint_auth_method": "private_key_jwt",
        "token_endpoint_auth_methods_supported": ["private_key_jwt", "none"],
        "redirect_uris": ["http://127.0.0.1/callback", "http://app.example/callback"],
    }
    program = Program(client_id=publisher.url)

    assert f"As named by {publisher.host}" in person.get(program.authorize_url()).text
    assert program.call(program.refresh(program.connect(owner)).json()).status_code == 200
    assert person.get(program.authorize_url(redirect_uri="http://app.example/callback")).status_code == 400
    assert len(publisher.requests) == 1


def test_a_documents_id_vouches_for_nothing_in_the_device_flow(publisher, person):
    publisher.document["grant_types"] = [CODE_GRANT, DEVICE_GRANT]

    page = person.get(Program(client_id=publisher.url).start_device().json()["verification_uri_complete"]).text

    assert ("Unverified" in page, "As named by" in page) == (True, False)


def test_the_last_good_copy_outlives_a_failure_and_a_new_one_replaces_it(publisher, owner):
    program = Program(client_id=publisher.url)
    tokens = program.connect(owner)

    publisher.status = 500
    with time_machine.travel(timezone.now() + timedelta(days=2)):
        assert program.refresh(tokens).status_code == 200
        assert (status_for(publisher.url, owner), len(publisher.requests)) == (200, 2)
    publisher.status, publisher.document["client_name"] = 200, "Renamed"
    with time_machine.travel(timezone.now() + timedelta(days=3)):
        assert "Renamed" in caller(owner).get(program.authorize_url()).text


def test_the_guard_sends_nothing_to_a_private_address(guarded, owner):
    for client_id in [guarded.url, guarded.url.replace("127.0.0.1", "localhost")]:
        assert status_for(client_id, owner) == 400
    assert guarded.requests == []


def test_plain_http_is_not_fetched_and_neither_is_anything_when_documents_are_off(publisher, owner, settings):
    assert status_for(publisher.url.replace("https", "http"), owner) == 400
    settings.ONESELF_OAUTH_CLIENT_DOCUMENTS = False
    assert (status_for(publisher.url, owner), publisher.requests) == (400, [])
    metadata = caller().get("/.well-known/oauth-authorization-server").json()
    assert metadata["client_id_metadata_document_supported"] is False


@pytest.mark.parametrize(
    "fault",
    [
        {"status": 302, "headers": {"Location": "/elsewhere.json"}},
        {"headers": {"Content-Type": "text/html"}},
        {"body": b"[" * 5000},
        {"body": b" " * 20_000 + b"{}"},
        {"document": {"client_id": "another", "redirect_uris": [CALLBACK]}},
    ],
    ids=["redirect", "not JSON", "deep", "large", "another's id"],
)
def test_a_bad_document_makes_no_client_and_is_not_fetched_again_at_once(publisher, owner, fault):
    vars(publisher).update(fault)

    assert [status_for(publisher.url, owner) for _ in range(2)] == [400, 400]
    assert len(publisher.requests) == 1
    assert not Client.objects.filter(client_id=publisher.url).exists()


def test_a_new_copy_does_not_lift_a_block(publisher, owner):
    assert status_for(publisher.url, owner) == 200
    Client.objects.filter(client_id=publisher.url).update(blocked_at=timezone.now(), cimd_expires_at=timezone.now())

    assert status_for(publisher.url, owner) == 400


def test_a_document_that_cannot_be_fetched_points_to_the_setting(publisher, owner):
    publisher.status = 502
    for client_id, is_suggested in ((publisher.url, True), ("not-an-address", False)):
        page = caller(owner).get(Program(client_id=client_id).authorize_url())
        assert ("ONESELF_OAUTH_CLIENT_DOCUMENTS=off" in page.text) == is_suggested
