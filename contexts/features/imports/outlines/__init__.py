"""Turns a written list of memories into statements that each make sense alone.

`markup` makes the text regular Markdown, `tree` parses it, and `statements` walks the tree.
"""
