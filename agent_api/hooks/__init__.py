"""The routes that a coding agent's hooks call, so that its model knows the person without calling a tool."""
