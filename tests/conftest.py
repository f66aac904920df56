from pathlib import Path

import httpx2
import pytest
from hypothesis import HealthCheck, settings

from accounts import jobs
from accounts.models import Job
from accounts.tenancy import owner_scope
from contexts.core.access import Access
from tests.agents import as_owner
from tests.cast import make_user

pytest.register_assert_rewrite("tests.support")

pytest_plugins = [f"tests.support.{path.stem}" for path in sorted(Path(__file__).with_name("support").glob("[!_]*.py"))]

settings.register_profile(
    "seeded", derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture
def owner(db):
    return make_user("ada")


@pytest.fixture
def stranger(db):
    return make_user("bob")


@pytest.fixture
def own(owner):
    """The owner's `Access`, with their scope open for the whole test: for calling functions directly.

    Nothing is committed until the test ends, so tests of requests and jobs open `owner_scope` themselves.
    """
    with owner_scope(owner.pk):
        yield Access.of_owner(owner)


@pytest.fixture
def signed_in(client, owner):
    """Django's test client, signed in as the owner."""
    client.force_login(owner)
    return client


@pytest.fixture
def run_jobs(db):
    """Do an owner's background work here and now, as a worker would."""

    def run(user, *, queue=None):
        owed = Job.objects.filter(owner=user, **({"queue": queue} if queue else {})).order_by("pk")
        tried = set()
        while waiting := [job for job in owed.values_list("pk", "revision") if job not in tried]:
            tried.add(waiting[0])
            jobs.run(waiting[0][0])

    return run


@pytest.fixture
def me(owner):
    """The owner calling operations: `me.put_page(source=…, slug=…, markdown=…)`."""
    return as_owner(owner)


@pytest.fixture(scope="session")
def http(live):
    with httpx2.Client(base_url=live.url, trust_env=False, timeout=60) as client:
        yield client
