"""The MCP transport: a token comes in, an operation goes out."""
