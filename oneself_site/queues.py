"""The queues of background work. Each has its own worker, so that nothing on one waits for another."""

QUEUES = ("embedding", "default", "bulk")
