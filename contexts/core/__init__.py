"""The bottom layer: access, sources, names, and the idea of a kind of item."""
