"""The embedded services, for an instance that has nothing but Python to start from."""


class StartupError(Exception):
    """A reason not to start, worded for the person at the terminal."""
