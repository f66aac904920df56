"""JSON Schemas in the small dialect that every MCP client accepts."""

from collections.abc import Callable
from typing import Any, cast

Schema = dict[str, Any]


def without_references(schema: Schema) -> Schema:
    """Inlines each `$ref`, and drops the titles that pydantic generates."""
    definitions = schema.get("$defs", {})

    def inline(node: Schema) -> Schema:
        if "$ref" in node:
            node = definitions[node["$ref"].rpartition("/")[2]] | node
        match node.get("anyOf"):
            # Clients validate every result, and `anyOf` takes them several times as long as a list of types.
            case [{"type": str(only), **rest}, {"type": "null"}] if not rest.keys() & {"enum", "const"}:
                node = {**_without(node, "anyOf"), **cast(Schema, rest), "type": [only, "null"]}
        return _without(node, "$ref", "$defs", "title")

    return _rewrite(schema, inline)


def _without(node: Schema, *keys: str) -> Schema:
    return {key: value for key, value in node.items() if key not in keys}


def plain_input_schema(schema: Schema) -> Schema:
    """Also drops unions: an optional argument shows only its type. `invoke` still accepts null for it."""

    def simplify(node: Schema) -> Schema:
        if isinstance(node.get("type"), list):
            node["type"] = node["type"][0]
        if "anyOf" in node:
            (only,) = (option for option in node["anyOf"] if option.get("type") != "null")
            node = only | {key: value for key, value in node.items() if key != "anyOf"}
        return {key: value for key, value in node.items() if value is not None}

    return _rewrite(without_references(schema), simplify)


def _rewrite(node: Schema, change: Callable[[Schema], Schema]) -> Schema:
    node = change(node)
    if "properties" in node:
        node["properties"] = {name: _rewrite(child, change) for name, child in node["properties"].items()}
    if "anyOf" in node:
        node["anyOf"] = [_rewrite(option, change) for option in node["anyOf"]]
    for key in ("items", "additionalProperties"):
        if isinstance(node.get(key), dict):
            node[key] = _rewrite(node[key], change)
    return node
