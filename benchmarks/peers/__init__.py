"""mem0 and Basic Memory, each in an environment of its own, with our embedding model and no telemetry."""
