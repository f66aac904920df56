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
                node = {**without(node, "anyOf"), **cast(Schema, rest), "type": [only, "null"]}
        return without(node, "$ref", "$defs", "title")

    return _rewrite(schema, inline)


def without(node: Schema, *keys: str) -> Schema:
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


def shortened(schema: Schema) -> Schema:
    """Drops what tells a model nothing: empty defaults, and the ban on other arguments."""

    def shorten(node: Schema) -> Schema:
        return without(node, "additionalProperties", *([] if node.get("default") else ["default"]))

    return _rewrite(schema, shorten)


def or_error(schema: Schema) -> Schema:
    """Also admits an error object. Clients check an error's structured content against the output schema too."""
    either = [{"required": schema.get("required", [])}, {"required": ["error", "message"]}]
    return without(schema, "required") | {"anyOf": either}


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
