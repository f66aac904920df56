"""Erasing for good: the one way to take words out of history. Only the owner can."""
