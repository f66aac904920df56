"""A made-up person, for trying OneSelf out, for its pictures and for its frozen fixtures."""
