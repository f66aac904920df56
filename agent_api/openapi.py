"""The OpenAPI document, made from the table."""

from collections import defaultdict
from typing import Any

from accounts import errors
from accounts.addresses import absolute
from agent_api import API_ROOT, API_VERSION
from agent_api.operation import Operation, Route
from agent_api.schemas import Schema
from agent_api.table import OPERATIONS, PUBLIC_OPERATIONS

_REFUSALS = errors.Refusal.__subclasses__()

_HEADERS = {
    errors.Unauthorized: {"WWW-Authenticate": {"required": True, "schema": {"type": "string"}}},
    errors.RateLimited: {"Retry-After": {"required": True, "schema": {"type": "integer"}}},
}

_COMPONENTS = {
    "securitySchemes": {
        "bearer": {"type": "http", "scheme": "bearer", "description": "An API key or an OAuth access token."},
        "apiKey": {"type": "apiKey", "in": "header", "name": "X-Api-Key"},
        "session": {
            "type": "apiKey",
            "in": "cookie",
            "name": "sessionid",
            "description": "The signed-in owner.",
        },
    },
    "schemas": {
        "Error": {
            "type": "object",
            "required": ["error", "message"],
            "properties": {
                "error": {"type": "string", "enum": [refusal.code for refusal in _REFUSALS]},
                "message": {"type": "string", "description": "The cause, and the next step."},
            },
        }
    },
    "responses": {
        refusal.code: {
            "description": refusal.code,
            "headers": _HEADERS.get(refusal, {}),
            "content": {"application/json": {"schema": {"$ref": "#/components/schemas/Error"}}},
        }
        for refusal in _REFUSALS
    },
}


def openapi_document(*, server: str) -> dict[str, Any]:
    paths: dict[str, dict[str, Any]] = defaultdict(dict)
    for operation in OPERATIONS.values():
        for number, route in enumerate(operation.routes):
            name = f"{operation.name}_{number + 1}" if number else operation.name
            paths[API_ROOT + route.path][route.method.lower()] = {
                "operationId": name,
                **_entry(operation, route),
            }
    for operation in PUBLIC_OPERATIONS:
        route = operation.routes[0]
        paths[f"/u/{{handle}}{API_ROOT}/public{route.path}"][route.method.lower()] = _public_entry(operation, route)
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "OneSelf",
            "version": API_VERSION,
            "description": "One person's context, within a grant.",
        },
        "servers": [{"url": server}],
        "security": [{"bearer": []}, {"apiKey": []}],
        "paths": paths,
        "components": _COMPONENTS,
    }


def _entry(operation: Operation, route: Route) -> dict[str, Any]:
    properties: dict[str, Schema] = operation.input_schema["properties"]
    required = operation.input_schema.get("required", [])
    rest = {name: schema for name, schema in properties.items() if name not in route.parameters}
    in_query = route.method in ("GET", "DELETE") and all(schema["type"] != "object" for schema in rest.values())
    parameters = [
        {"name": name, "in": "path", "required": True, "schema": properties[name] | {"minLength": 1}}
        for name in route.parameters
    ]
    entry: dict[str, Any] = {
        "summary": operation.name,
        "description": operation.description,
        "parameters": parameters,
        "responses": {
            "200": {
                "description": "The result.",
                "content": {"application/json": {"schema": operation.output_schema}},
            },
            **{str(refusal.status): {"$ref": f"#/components/responses/{refusal.code}"} for refusal in _REFUSALS},
        },
    }
    if in_query:
        parameters += [
            {"name": name, "in": "query", "required": name in required, "schema": schema}
            for name, schema in rest.items()
        ]
    elif rest:
        entry["requestBody"] = _body(operation, rest, [name for name in required if name in rest])
    if operation.owner_only:
        entry["security"] = [{"session": []}]
    return entry


def _public_entry(operation: Operation, route: Route) -> dict[str, Any]:
    entry = _entry(operation, route)
    handle = {"name": "handle", "in": "path", "required": True, "schema": {"type": "string", "minLength": 1}}
    return entry | {
        "operationId": f"public_{operation.name}",
        "summary": f"{operation.name}, on a public profile",
        "parameters": [handle, *entry["parameters"]],
        # The document's own server may already name a handle.
        "servers": [{"url": absolute("")}],
        "security": [],
    }


def _body(operation: Operation, properties: dict[str, Schema], required: list[str]) -> dict[str, Any]:
    schema = {"type": "object", "properties": properties, "required": required, "additionalProperties": False}
    content = {"application/json": {"schema": schema}}
    if upload := operation.upload:
        fields = {name: schema for name, schema in properties.items() if name != upload.argument}
        fields[upload.field] = {"type": "string", "format": "binary"}
        content["multipart/form-data"] = {
            "schema": {"type": "object", "properties": fields, "required": [upload.field]}
        }
    return {"required": bool(required), "content": content}
