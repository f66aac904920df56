"""Bounds what one account can hold in the web processes, so that a busy one does not slow the others."""
