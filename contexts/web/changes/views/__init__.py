"""The owner's pages for suggestions, activity and undo."""
