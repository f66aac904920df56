"""One small reader a format. Each knows its files by their content, and yields items of the one plan."""
