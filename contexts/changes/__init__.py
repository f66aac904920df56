"""Changes: the one mechanism behind history, suggestions and undo."""
