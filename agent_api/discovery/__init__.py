"""How an agent that knows only the site's address learns the rest: one document, a reference and a skill."""
