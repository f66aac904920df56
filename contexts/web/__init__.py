"""The owner's screens. Nothing else in `contexts` imports them."""
