"""The table of operations, and the REST routes, OpenAPI document and discovery made from it."""

API_ROOT = "/pcp/v1"
API_VERSION = "1.0"
