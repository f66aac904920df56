"""The embedding model. docs/search.md explains each choice."""

from django.core.exceptions import ImproperlyConfigured

from oneself_site.settings.environment import env

# `builtin`, `off`, or with ONESELF_EMBEDDING_URL, the name of a model at that OpenAI-compatible endpoint.
ONESELF_EMBEDDING_MODEL: str = env.str("ONESELF_EMBEDDING_MODEL", default="builtin")
ONESELF_EMBEDDING_URL: str = env.str("ONESELF_EMBEDDING_URL", default="")
ONESELF_EMBEDDING_KEY: str = env.str("ONESELF_EMBEDDING_KEY", default="")
# Where the built-in model comes from: a mirror of the model hub, or a folder of its files.
ONESELF_MODEL_SOURCE: str = env.str("ONESELF_MODEL_SOURCE", default="")

if ONESELF_EMBEDDING_URL and not ONESELF_EMBEDDING_URL.startswith(("http://", "https://")):
    raise ImproperlyConfigured("ONESELF_EMBEDDING_URL must start with http:// or https://.")
if ONESELF_EMBEDDING_URL and ONESELF_EMBEDDING_MODEL == "builtin":
    raise ImproperlyConfigured("With ONESELF_EMBEDDING_URL, name the model in ONESELF_EMBEDDING_MODEL.")
if not ONESELF_EMBEDDING_URL and ONESELF_EMBEDDING_MODEL not in ("builtin", "off"):
    raise ImproperlyConfigured(
        "ONESELF_EMBEDDING_MODEL is `builtin` or `off`, unless ONESELF_EMBEDDING_URL names an endpoint. "
        "To load the built-in model from a folder or a mirror, set ONESELF_MODEL_SOURCE."
    )
