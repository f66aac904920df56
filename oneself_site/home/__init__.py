"""Home: what waits for the owner, what agents did lately, and what to do next."""
