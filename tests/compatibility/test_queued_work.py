import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
RELEASED = json.loads(Path(__file__).with_name("queued_by_0.1.0.json").read_text())
AS_A_WORKER_STARTS = """
import json, sys
from oneself_site.celery import app
app.loader.import_default_modules()
from accounts.jobs import work_named
print(json.dumps({"tasks": list(app.tasks), "jobs": [work_named(name).name for name in sys.argv[1:]]}))
"""


@pytest.fixture(scope="module")
def jobs_in_the_source():
    packages = [path.parent for path in ROOT.glob("*/__init__.py") if path.parent.name != "tests"]
    source = "".join(path.read_text() for package in packages for path in package.rglob("*.py"))
    return re.findall(r'^@background\(\s*name="([^"]+)"', source, re.MULTILINE)


def test_a_fresh_worker_knows_every_job_and_all_that_0_1_0_queued(jobs_in_the_source):
    command = [sys.executable, "-c", AS_A_WORKER_STARTS, *jobs_in_the_source, *RELEASED["jobs"]]

    known = json.loads(subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, check=True).stdout)

    assert set(RELEASED["tasks"]) <= set(known["tasks"])
    assert set(known["jobs"]) == set(jobs_in_the_source)


def test_no_two_jobs_share_a_name(jobs_in_the_source):
    assert len(set(jobs_in_the_source)) == len(jobs_in_the_source) >= len(RELEASED["jobs"])
