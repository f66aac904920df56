"""The entries of the table, one module a subject. Their text is written for the agent that reads it."""
