#!/bin/sh
# Claude Code, Codex, Gemini CLI and OpenCode, offline, against a running server and a mock model.
set -eu
cd "$(dirname "$0")/../.."
exec scripts/test tests/clients/check_clients.py "$@"
