"""Imports: a file is read into a plan, the owner reviews it, and a worker carries it out."""
