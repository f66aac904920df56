"""The queues of background work. A worker that takes `bulk` should take no other, since its jobs run long."""

QUEUES = ("embedding", "default", "bulk")
