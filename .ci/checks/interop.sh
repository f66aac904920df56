#!/bin/sh
# Other people's tools against a running server: MCP conformance, the TypeScript SDKs, the skills CLI and schemathesis.
set -eu
cd "$(dirname "$0")/../.."
exec scripts/test tests/interop/check_*.py "$@"
