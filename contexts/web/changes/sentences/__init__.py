"""Edits in plain words, for a reader who knows no Markdown. `templates/changes/sentence.html` shows one."""
