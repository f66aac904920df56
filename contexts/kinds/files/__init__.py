"""Uploaded files: their originals, their text, and who may have them."""
