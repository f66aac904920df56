"""What a person keeps here, and the `Access` that decides who reaches it."""
