"""Listing and managing sources, which hold items of every kind."""
