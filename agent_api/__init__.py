"""The table of operations, and the REST routes, OpenAPI document and discovery made from it."""
