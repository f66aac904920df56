"""Sites that agents make."""
