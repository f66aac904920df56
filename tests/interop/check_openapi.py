"""schemathesis on the document that the server publishes: no 5xx, and no answer that the document does not allow."""

import json
import subprocess
import sys

import pytest
from django.conf import settings

from agent_api.table import OPERATIONS, TOOLS
from tests.agent_api.samples import SAMPLES, Stage
from tests.agents import Agent, grant_key

CHECKS = [
    "not_a_server_error",
    "status_code_conformance",
    "content_type_conformance",
    "response_headers_conformance",
    "response_schema_conformance",
]


@pytest.fixture(scope="module")
def unlimited(start_live):
    with start_live(
        ONESELF_CALLS_PER_MINUTE="0", ONESELF_PUBLIC_CALLS_PER_MINUTE="0", ONESELF_EMBEDDING_MODEL="off"
    ) as live:
        yield live


def schemathesis(live, folder, *options, real=None):
    """Half of the time, an argument takes one of the `real` values of its name, so that calls get past `not_found`."""
    lines = []
    for name, values in (real or {}).items():
        lines += [f"dictionaries.{name}.values = {json.dumps(sorted(values))}"]
        lines += [
            f'parameters."{place}.{name}" = {{ dictionary = "{name}", probability = 0.7 }}'
            for place in ("path", "query", "body")
        ]
    (folder / "schemathesis.toml").write_text("\n".join(lines))
    command = [
        sys.executable,
        "-m",
        "schemathesis.cli",
        "run",
        f"{live.url}/openapi.json",
        f"--checks={','.join(CHECKS)}",
    ]
    fixed = ["--seed=1", "--max-examples=25", "--no-color", "--max-redirects=0", "--suppress-health-check=all"]
    return subprocess.run([*command, *fixed, *options], cwd=folder, capture_output=True, text=True, timeout=900)


def test_an_agents_operations(unlimited, owner, me, tmp_path, no_model):
    grant, key = grant_key(owner, "*:publish", "health:suggest", site_write=True)
    stage, real = Stage(me, Agent(grant.access)), {name: set() for name in ("source", "slug", "id", "name", "hash")}
    for name in TOOLS:
        for argument, value in SAMPLES[name](stage).items():
            if argument in real:
                real[argument].add(value)
    real["source"].add("health")

    run = schemathesis(
        unlimited, tmp_path, f"--header=Authorization: Bearer {key}", "--phases=coverage,fuzzing", real=real
    )

    assert run.returncode == 0, run.stdout + run.stderr


def test_the_owners_operations(unlimited, signed_in, tmp_path):
    token = "a" * 32
    cookie = f"Cookie: sessionid={signed_in.cookies[settings.SESSION_COOKIE_NAME].value}; csrftoken={token}"
    only = [f"--include-operation-id={name}" for name in OPERATIONS.keys() - TOOLS.keys()]

    run = schemathesis(unlimited, tmp_path, f"--header={cookie}", f"--header=X-CSRFToken: {token}", *only)

    assert run.returncode == 0, run.stdout + run.stderr
