import pytest

from tests.agents import agent_for


@pytest.fixture
def agent(owner):
    return agent_for(owner, "choices:write", label="Claude")
