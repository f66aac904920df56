"""What must hold of every entry in the table, so that no new operation can escape it."""

import json
import re

import httpx2
import jsonschema
import pytest
from django.db.models import Count, Max

from accounts.tenancy import owner_scope
from agent_api.table import OPERATIONS, TOOLS
from contexts.changes.models import Change
from contexts.core.access import Level
from contexts.core.kind import kinds
from contexts.core.models import Source
from grants.models import Receipt
from tests.agent_api.comparing import Neutral
from tests.agent_api.samples import SAMPLES, SECRET, SOURCE, Stage
from tests.agents import Agent, McpAgent, RestAgent, agent_for, as_owner, grant_key, rest_request
from tests.cast import make_user

pytestmark = pytest.mark.usefixtures("no_model")

OWNER_ONLY = sorted(OPERATIONS.keys() - TOOLS.keys())
# These are ruled by the flag or by the rule for `*`, or touch no content. Tests of their own cover them.
NOT_RULED_BY_SOURCE = {"sources_add", "whoami", "list_skills", "get_skill"} | {
    name for name, operation in TOOLS.items() if operation.needs_site_write
}


def stage_for(owner, agent):
    return Stage(as_owner(owner), agent)


def stored(owner):
    """Changes whenever anything is really written."""
    with owner_scope(owner.pk):
        items = [kind.model.with_deleted.aggregate(Count("pk"), Max("updated_at")) for kind in kinds()]
        return items, Change.objects.applied().count(), list(Source.objects.values_list("name", "deleted_at"))


def is_refused(answer):
    return answer.get("error") in ("forbidden", "not_found")


@pytest.fixture(scope="module")
def keyword_http(start_live):
    """Without the model, so that no answer depends on how far the embedding has got."""
    with start_live(ONESELF_EMBEDDING_MODEL="off") as live, httpx2.Client(base_url=live.url, trust_env=False) as http:
        yield http


def test_every_operation_has_a_sample():
    assert SAMPLES.keys() == OPERATIONS.keys()


@pytest.mark.parametrize("name", TOOLS)
def test_rest_and_mcp_agree_and_fit_the_schema(keyword_http, db, name):
    answers = []
    for transport in (RestAgent, McpAgent):
        owner = make_user()
        grant, key = grant_key(owner, "*:publish", site_write=True)
        answer = transport(keyword_http, key).call(name, SAMPLES[name](stage_for(owner, Agent(grant.access))))
        assert "error" not in answer, answer
        jsonschema.validate(answer, TOOLS[name].output_schema | {"additionalProperties": False})
        answers.append(Neutral(owner, hashes=True)(answer))
    assert answers[0] == answers[1]


@pytest.mark.parametrize("name", sorted(TOOLS.keys() - NOT_RULED_BY_SOURCE))
def test_each_level_does_what_it_says_and_no_more(owner, name):
    operation = TOOLS[name]
    # Full rights in another source get the call past the table's own check, to the function's.
    grant, _ = grant_key(owner, f"{SOURCE}:publish", "health:publish")
    stage = stage_for(owner, Agent(grant.access))
    for level in Level:
        arguments = SAMPLES[name](stage)
        grant.rules[SOURCE]["level"] = level.slug
        before = stored(owner)
        answer = Agent(grant.access).call(name, arguments)
        has_written = stored(owner) != before

        if level == Level.NONE:
            assert SECRET not in json.dumps(answer)
        if operation.read_only:
            assert not has_written
        if level < operation.needs:
            assert not has_written
            assert is_refused(answer) or operation.needs == Level.READ, (level, answer)
        elif operation.read_only:
            assert "error" not in answer, (level, answer)
        elif level == Level.SUGGEST:
            assert (answer.get("status"), has_written) == ("pending", False), answer
            assert "/app/inbox/" in answer["approval_url"]
        else:
            # A question is not an item until it is answered.
            assert has_written or name == "ask_user", (level, answer)
            assert answer.get("status", "saved") == "saved"


@pytest.mark.parametrize("name", [name for name, operation in TOOLS.items() if not operation.read_only])
def test_a_grant_that_only_reads_is_refused_every_write(owner, name):
    arguments = SAMPLES[name](stage_for(owner, agent_for(owner, "*:publish", site_write=True)))
    assert agent_for(owner, "*:read").call(name, arguments)["error"] == "forbidden"


@pytest.mark.parametrize("name", OPERATIONS)
def test_another_user_reaches_nothing(owner, stranger, name):
    arguments = SAMPLES[name](stage_for(owner, agent_for(owner, "*:publish", site_write=True)))
    before = stored(owner), list(owner.grants.values())
    answer = as_owner(stranger).call(name, arguments)
    assert SECRET not in json.dumps(answer) or SECRET in json.dumps(arguments)
    assert not any(answer.get(listing) for listing in ("results", "facts", "notes", "preferences"))
    assert (stored(owner), list(owner.grants.values())) == before


@pytest.mark.parametrize("name", TOOLS)
def test_every_item_in_a_result_is_in_its_receipt(owner, name):
    agent = agent_for(owner, "*:publish", site_write=True)
    arguments = SAMPLES[name](stage_for(owner, agent))
    with owner_scope(owner.pk):
        earlier = Receipt.objects.count()
    answer = agent.call(name, arguments)
    text = re.sub(r'"source": "(\w+)", "slug": "([\w-]+)"', r"\1/\2", json.dumps(answer))
    with owner_scope(owner.pk):
        (receipt,) = Receipt.objects.order_by("pk")[earlier:]
        items = [item for kind in kinds() for item in kind.model.objects.values_list("public_id", flat=True)]
    assert (receipt.operation, receipt.actor) == (name, agent.access.actor)
    assert {item for item in items if re.search(rf"{item}\b", text)} <= set(receipt.items)
    assert receipt.items or SECRET not in text


@pytest.mark.parametrize("name", OWNER_ONLY)
def test_owner_only_operations_take_a_session_and_never_a_key(signed_in, owner, name):
    grant, key = grant_key(owner, "*:publish", site_write=True, all_tools=True)
    request = rest_request(name, SAMPLES[name](stage_for(owner, Agent(grant.access))))

    def send(**headers):
        body = json.dumps(request.get("json", {}))
        return signed_in.generic(request["method"], request["url"], body, "application/json", headers=headers)

    assert send(Authorization=f"Bearer {key}").status_code == 403
    response = send()
    assert response.status_code == 200
    jsonschema.validate(response.json(), OPERATIONS[name].output_schema)


@pytest.mark.parametrize("bad", ["a\x00b", "a\ud800b"])
def test_text_that_cannot_be_stored_is_invalid_in_every_argument(me, bad):
    def spoil(schema):
        if schema["type"] == "array":
            return [spoil(schema["items"])]
        return {next(iter(schema["properties"])): bad} if schema["type"] == "object" else bad

    for name, operation in OPERATIONS.items():
        for argument, schema in operation.input_schema["properties"].items():
            answer = me.call(name, {argument: spoil(schema)})
            assert (answer["error"], "not a character" in answer["message"]) == ("invalid", True), (name, argument)


@pytest.mark.parametrize("name", OPERATIONS)
def test_the_input_schema_is_in_the_dialect_that_every_client_reads(name):
    def check(schema):
        assert not schema.keys() & {"anyOf", "oneOf", "allOf", "$ref", "$defs", "$schema"}
        assert isinstance(schema["type"], str)
        items = [schema["items"]] if schema["type"] == "array" else []
        for child in (*schema.get("properties", {}).values(), *items):
            check(child)

    check(OPERATIONS[name].input_schema)


@pytest.mark.parametrize("name", OPERATIONS)
def test_a_list_takes_a_limit_and_a_cursor(name):
    operation = OPERATIONS[name]
    is_paged = "next_cursor" in operation.output_schema["properties"]
    assert is_paged == ("cursor" in operation.input_schema["properties"])
    assert not is_paged or "limit" in operation.input_schema["properties"]
