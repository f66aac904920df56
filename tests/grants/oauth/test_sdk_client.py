"""Clients that know one address and nothing else, against the live server."""

import asyncio
from queue import Queue

import anyio.from_thread
import httpx2
import pytest
from django.utils import timezone
from mcp import Client
from mcp.client.auth import OAuthClientProvider
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.auth import AuthorizationCodeResult, OAuthClientMetadata

from grants.oauth.models import AccessToken
from tests.grants.oauth.person import approve, listening, revoke_only_connection


class Keychain:
    tokens = client = None

    async def get_tokens(self):
        return self.tokens

    async def set_tokens(self, tokens):
        self.tokens = tokens

    async def get_client_info(self):
        return self.client

    async def set_client_info(self, client):
        self.client = client


class Desktop:
    """The Python SDK in a thread of its own, as an app is to the browser."""

    def __init__(self, url, listener, mode):
        self.url, self.mode = url, mode
        self.keychain, self.opened, self.answers = Keychain(), Queue(), Queue()
        metadata = OAuthClientMetadata(client_name="Python SDK", redirect_uris=[listener.callback])
        self.auth = OAuthClientProvider(url, metadata, self.keychain, self._open, self._answer)

    async def who_am_i(self):
        async with (
            httpx2.AsyncClient(auth=self.auth, trust_env=False, timeout=60) as http,
            Client(streamable_http_client(self.url, http_client=http), mode=self.mode) as client,
        ):
            return client.protocol_version, (await client.call_tool("who_am_i", {})).structured_content["markdown"]

    async def _open(self, url):
        self.opened.put(url)

    async def _answer(self):
        return AuthorizationCodeResult(**await asyncio.to_thread(self.answers.get, timeout=60))


@pytest.mark.parametrize(("mode", "revision"), [("auto", "2026-07-28"), ("legacy", "2025-11-25")])
@pytest.mark.parametrize("path", ["/mcp", "/u/{handle}/mcp"])
def test_the_python_sdk_connects_refreshes_and_is_cut_off(page, live, owner, me, path, mode, revision):
    me.remember(statement="Keeps bees")
    with listening() as listener, anyio.from_thread.start_blocking_portal() as portal:
        app = Desktop(live.url + path.format(handle=owner.handle), listener, mode)

        call = portal.start_task_soon(app.who_am_i)
        app.answers.put(approve(page, listener, app.opened.get(timeout=60)))
        spoken, markdown = call.result(60)
        assert (spoken, "Keeps bees" in markdown) == (revision, True)

        first = app.keychain.tokens
        AccessToken.objects.filter(user=owner).update(expires=timezone.now())
        assert "Keeps bees" in portal.call(app.who_am_i)[1]
        assert app.keychain.tokens.refresh_token != first.refresh_token

        revoke_only_connection(page)
        call = portal.start_task_soon(app.who_am_i)
        assert "/oauth/authorize" in app.opened.get(timeout=60)
        app.answers.put({"code": "none was given"})
        assert call.exception(60)


def test_a_script_that_knows_only_the_discovery_document_completes_the_device_flow(page, live, me):
    me.remember(statement="Keeps bees")
    with httpx2.Client(trust_env=False, timeout=60) as script:
        site = script.get(f"{live.url}/.well-known/pcp").json()
        oauth = site["oauth"]
        device_grant = next(name for name in oauth["grant_types_supported"] if name.endswith("device_code"))
        metadata = {"client_name": "A script", "grant_types": [device_grant], "token_endpoint_auth_method": "none"}
        client = {"client_id": script.post(oauth["registration_endpoint"], json=metadata).json()["client_id"]}
        started = script.post(oauth["device_authorization_endpoint"], json=client).json()
        poll = {**client, "grant_type": device_grant, "device_code": started["device_code"]}
        assert script.post(oauth["token_endpoint"], data=poll).json()["error"] == "authorization_pending"

        page.goto(started["verification_uri"])
        page.get_by_label("Code").fill(started["user_code"])
        page.get_by_role("button", name="Continue").click()
        page.get_by_role("button", name="Approve").click()
        page.get_by_text("Go back to the agent").wait_for()

        token = script.post(oauth["token_endpoint"], data=poll).json()["access_token"]
        who = next(operation for operation in site["operations"] if operation["name"] == "who_am_i")
        answer = script.request(
            who["method"], site["api_base"] + who["path"], headers={"Authorization": f"Bearer {token}"}
        )
    assert "Keeps bees" in answer.json()["markdown"]
