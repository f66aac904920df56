"""The queues of background work. Give each its own worker, so that nothing on one waits for another."""

QUEUES = ("embedding", "default", "bulk")
