"""Sites that agents make: immutable releases, the owner's approval, and serving them in a sandbox."""
