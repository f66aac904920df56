"""The four kinds of item: pages, notes, choices and files."""
