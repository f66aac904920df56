"""Markdown pages, with their facts, timeline entries, tags and links."""
