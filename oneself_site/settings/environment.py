"""The one reader of environment variables."""

import os

import environ

env = environ.Env()
# An empty variable, which is what Compose makes of a blank line in `.env`, counts as not set.
env.ENVIRON = {name: value for name, value in os.environ.items() if value}
