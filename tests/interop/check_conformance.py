import json
from urllib.parse import urlsplit

import pytest

from tests.agents import grant_key


@pytest.mark.parametrize("rev", ["2025-11-25", "2026-07-28"])
def test_survey(node, live, owner, tmp_path, rev):
    _, key = grant_key(owner, "*:write", all_tools=True)
    with node.script("add_token.mjs", str(urlsplit(live.url).port), key) as proxy:
        url = f"http://localhost:{proxy.stdout.readline().strip()}/mcp"
        r = node.run(
            "conformance",
            "server",
            "--url",
            url,
            "--suite",
            "all",
            "--spec-version",
            rev,
            "-o",
            str(tmp_path),
            "--timeout",
            "15000",
        )
    for f in sorted(tmp_path.glob("*/checks.json")):
        checks = json.loads(f.read_text())
        bad = [c for c in checks if c["status"] not in ("SUCCESS", "INFO")]
        print(
            rev,
            f.parent.name[7:-25],
            len(checks),
            [(c["id"], c["status"], c.get("errorMessage", "")[:130]) for c in bad],
        )
    print(r.stderr[-500:])
