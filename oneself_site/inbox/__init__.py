"""The inbox: one queue for all that needs the owner."""
