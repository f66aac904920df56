"""Agents for tests. Each calls an operation by name and gives back the answer or the error object."""

import itertools
from contextlib import asynccontextmanager
from urllib.parse import quote

import httpx2
from mcp import Client
from mcp.client.streamable_http import streamable_http_client

from accounts.errors import Refusal
from accounts.tenancy import owner_scope
from agent_api import API_ROOT
from agent_api.invoke import invoke
from agent_api.table import OPERATIONS
from contexts.core.access import Access
from grants.keys import make_key
from grants.services import Terms
from tests.cast import rules_of


class Agent:
    """Calls `invoke` in this process: `agent.remember(statement="Likes tea")`."""

    def __init__(self, access):
        self.access = access

    def __getattr__(self, name):
        if name not in OPERATIONS:
            raise AttributeError(name)
        return lambda **arguments: self.call(name, arguments)

    def call(self, name, arguments):
        try:
            return invoke(self.access, OPERATIONS[name], arguments)
        except Refusal as refusal:
            return refusal.as_json()


class RestAgent(Agent):
    def __init__(self, http, key):
        self.http, self.headers = http, {"Authorization": f"Bearer {key}"}

    def call(self, name, arguments):
        self.response = self.http.request(**rest_request(name, arguments), headers=self.headers)
        return self.response.json()


class McpAgent(Agent):
    """Plain JSON-RPC over HTTP. `mcp_client` is the SDK's own client."""

    numbers = itertools.count(1)

    def __init__(self, http, key, path="/mcp"):
        self.http, self.path = http, path
        self.headers = {"Authorization": f"Bearer {key}", "Accept": "application/json, text/event-stream"}

    def request(self, method, params=None):
        message = {"jsonrpc": "2.0", "id": next(self.numbers), "method": method, "params": params or {}}
        self.response = self.http.post(self.path, json=message, headers=self.headers)
        return self.response.json()

    def call(self, name, arguments):
        answer = self.request("tools/call", {"name": name, "arguments": arguments})
        self.result = answer.get("result")
        return self.result["structuredContent"] if self.result else answer


def grant_key(owner, *allowed, label="Test agent", **flags):
    """A real grant and its key, from rules such as `career:read:recruiter`."""
    with owner_scope(owner.pk):
        return make_key(Access.of_owner(owner), terms=Terms(label=label, rules=rules_of(*allowed), **flags))


def agent_for(owner, *allowed, **options):
    return Agent(grant_key(owner, *allowed, **options)[0].access)


def as_owner(owner):
    return Agent(Access.of_owner(owner))


def rest_request(name, arguments):
    """The keyword arguments of the HTTP request for a call."""
    route = next(route for route in OPERATIONS[name].routes if set(route.parameters) <= arguments.keys())
    path = route.path.format(**{key: quote(str(arguments[key]), safe="") for key in route.parameters})
    rest = {key: value for key, value in arguments.items() if key not in route.parameters}
    return {"method": route.method, "url": API_ROOT + path, "params" if route.method == "GET" else "json": rest}


@asynccontextmanager
async def mcp_client(url, key, **options):
    async with (
        httpx2.AsyncClient(headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=60) as http,
        Client(streamable_http_client(url, http_client=http), **options) as client,
    ):
        yield client
