"""Validates a caller's arguments, and turns them into the keyword arguments of the operation's function."""

import json
from collections.abc import Mapping
from typing import Any

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from accounts.errors import Invalid
from agent_api.operation import Operation
from agent_api.schemas import Schema
from contexts.core.arguments import require_storable

MAX_ERRORS = 5

# Gemini CLI lets its model add this to any tool call, to order the calls. It means nothing to the tool.
_CLIENT_ARGUMENTS = ("wait_for_previous",)


def validate(operation: Operation, arguments: Mapping[str, Any]) -> dict[str, Any]:
    named = {
        operation.aliases.get(name, name): value
        for name, value in arguments.items()
        if value is not None and name not in _CLIENT_ARGUMENTS
    }
    try:
        return dict(operation.arguments.model_validate(_normalize(named, operation.input_schema, "arguments")))
    except ValidationError as error:
        problems = [_explain(problem, operation) for problem in error.errors()[:MAX_ERRORS]]
        raise Invalid(" ".join(problems)) from None


def _normalize(value: Any, schema: Schema, name: str) -> Any:
    """Drop nulls, and decode JSON that was sent as a string where the schema wants an array or an object."""
    expected = schema.get("type")
    if isinstance(value, str):
        require_storable(value, name=name)
        if expected not in ("array", "object"):
            return value
        try:
            value = json.loads(value)
        except (ValueError, RecursionError):
            fields = f" with {', '.join(schema['properties'])}" if "properties" in schema else ""
            raise Invalid(f"“{name}” must be a JSON {expected}{fields}.") from None
    if expected == "array" and isinstance(value, list):
        return [_normalize(part, schema["items"], f"{name}.{index}") for index, part in enumerate(value)]
    if expected == "object" and isinstance(value, dict):
        for key in value:
            require_storable(key, name=name)
        known = schema.get("properties", {})
        return {key: _normalize(part, known.get(key, {}), key) for key, part in value.items() if part is not None}
    return value


def _explain(problem: ErrorDetails, operation: Operation) -> str:
    name = ".".join(map(str, problem["loc"]))[:80]
    if problem["type"] == "missing":
        return f"“{name}” is required."
    # An unknown argument is an error: ignoring a misspelt one could lose data or drop a limit.
    if problem["type"] == "extra_forbidden":
        known = ", ".join(operation.input_schema["properties"]) or "none"
        return f"“{name}” is not an argument of {operation.name}, which takes: {known}."
    return f"“{name}”: {problem['msg']}."
