"""The MCP transport: authenticates a request, and serves the operations as tools."""
