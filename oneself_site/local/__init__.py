"""The embedded services, so that running an instance needs only Python."""


class StartupError(Exception):
    """A failure to start, whose message is shown to the operator."""
