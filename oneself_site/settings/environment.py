"""The one reader of environment variables."""

import os
from collections.abc import Sequence
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured

_EXPECTED = {bool: "on or off", int: "a whole number", float: "a number"}
_OFF = ("off", "false", "no", "n", "0")


class StrictEnv(environ.Env):
    """django-environ takes a mistyped switch for off, and does not say which variable is no number."""

    def get_value(self, var: str, cast: Any = None, *args: Any, **kwargs: Any) -> Any:
        given = self.ENVIRON.get(var)
        try:
            if cast is bool and given and given.strip().lower() not in (*self.BOOLEAN_TRUE_STRINGS, *_OFF):
                raise ValueError
            return super().get_value(var, cast, *args, **kwargs)
        except ValueError:
            raise ImproperlyConfigured(f"{var} must be {_EXPECTED.get(cast, 'something else')}.") from None

    def one_of(self, var: str, choices: Sequence[str], *, default: str) -> str:
        given = self.str(var, default=default).strip().lower()
        for choice in choices:
            if choice.lower() == given:
                return choice
        raise ImproperlyConfigured(f"{var} must be one of: {', '.join(choices)}.")


env = StrictEnv()
# An empty variable, which is what Compose makes of a blank line in `.env`, counts as not set.
env.ENVIRON = {name: value for name, value in os.environ.items() if value}
