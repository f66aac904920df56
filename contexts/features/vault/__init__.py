"""One format for an account's content: mirrored into storage, exported as a ZIP, and restored from either."""
