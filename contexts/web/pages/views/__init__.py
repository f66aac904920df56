"""The owner's pages for pages, facts, the timeline, sources and search."""
