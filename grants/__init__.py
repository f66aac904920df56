"""Grants, API keys, OAuth, consent and receipts: turns a credential into an `Access`."""
