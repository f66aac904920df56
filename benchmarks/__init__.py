"""Measurements through the real MCP endpoint. docs/performance.md has the commands and the figures."""
