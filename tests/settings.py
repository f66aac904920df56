"""The product's settings, aimed at a data folder that lasts for one run."""

import os
import secrets
import sys
import tempfile

# Each pytest process takes a folder of its own. The servers and commands that it starts inherit that folder.
if "pytest" in sys.modules:
    KEPT = {"ONESELF_CACHE_DIR", "ONESELF_CONDA_CHANNEL"}
    for name in list(os.environ):
        ours = name.startswith("ONESELF_") and not name.startswith("ONESELF_MODEL")
        if name in ("DATABASE_URL", "REDIS_URL", "EMAIL_URL") or (ours and name not in KEPT):
            del os.environ[name]
    os.environ["ONESELF_DATA_DIR"] = f"{tempfile.gettempdir()}/oneself-test-{secrets.token_hex(6)}"
    os.environ["ONESELF_SECRET_KEY"] = secrets.token_urlsafe(50)
    # So that a failing test shows why its server failed.
    os.environ["ONESELF_LOG_UNREDACTED"] = "on"

from oneself_site.settings import *  # noqa: F403

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
