from tests.contexts.kinds.choices.conftest import agent

__all__ = ["agent"]
