"""What spans the kinds: the briefing, sources, erasing, imports and the vault."""
