"""The table of operations, laid out for a reader: on the reference page, and in docs/agents.md."""

import json
from collections.abc import Iterator
from dataclasses import dataclass

from agent_api.discovery.document import requirement_of
from agent_api.operation import Operation
from agent_api.schemas import Schema
from agent_api.table import OPERATIONS


@dataclass(frozen=True)
class Field:
    name: str
    type: str
    required: bool
    default: str
    description: str


@dataclass(frozen=True)
class Entry:
    operation: Operation
    needs: str
    arguments: list[Field]
    result: list[Field]


def entries() -> list[Entry]:
    return [
        Entry(
            operation,
            requirement_of(operation),
            list(_fields(operation.input_schema)),
            list(_fields(operation.output_schema)),
        )
        for operation in OPERATIONS.values()
    ]


def as_markdown() -> str:
    rows = ["| operation | HTTP | needs | arguments | result |", "|---|---|---|---|---|"]
    for entry in entries():
        operation = entry.operation
        cells = [
            f"**{operation.name}**" if operation.listed else operation.name,
            ", ".join(f"`{route.method} {route.path}`" for route in operation.routes),
            entry.needs,
            ", ".join(field.name + "\\*" * field.required for field in entry.arguments),
            ", ".join(field.name for field in entry.result),
        ]
        rows.append(f"| {' | '.join(cells)} |")
    return "\n".join(rows) + "\n"


def _fields(schema: Schema) -> Iterator[Field]:
    for name, part in schema.get("properties", {}).items():
        default = json.dumps(part["default"]) if part.get("default") not in (None, "", []) else ""
        yield Field(name, _type_of(part), name in schema.get("required", ()), default, part.get("description", ""))


def _type_of(schema: Schema) -> str:
    if "anyOf" in schema:
        return " | ".join(map(_type_of, schema["anyOf"]))
    if "enum" in schema:
        return " | ".join(map(json.dumps, schema["enum"]))
    if "items" in schema:
        return f"[{_type_of(schema['items'])}]"
    if "properties" in schema:
        return "{" + ", ".join(schema["properties"]) + "}"
    return str(schema.get("format") or schema.get("type", "any"))
