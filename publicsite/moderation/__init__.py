"""Reports from visitors, what moderators decide about them, and the console where they do it."""
