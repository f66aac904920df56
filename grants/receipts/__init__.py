"""Receipts: what each grant was shown, and when."""
