"""Reads of a public profile that need no credential."""
