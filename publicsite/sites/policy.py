"""The sandbox and the content security policy of uploaded pages."""

from collections.abc import Sequence

from django.conf import settings

from accounts.addresses import absolute
from accounts.models import User

# Never allow-same-origin, which would give it the origin that it is served from, nor allow-forms, nor any
# allow-top-navigation, with which it could replace the page that carries the link to report it.
SANDBOX = "allow-scripts allow-popups allow-popups-to-escape-sandbox allow-downloads"

# For answers that are no part of a release.
INERT = "sandbox; default-src 'none'"


def public_api_url(owner: User) -> str:
    return absolute(f"/u/{owner.handle}/pcp/v1/public")


def release_policy(owner: User, root: str, inline_scripts: Sequence[str]) -> str:
    """With 'unsafe-inline' or 'unsafe-eval', a site could run text from a page that changes after its approval."""
    hashes = "".join(f" '{each}'" for each in inline_scripts)
    media = f"{absolute('/media/')} {absolute(f'/u/{owner.handle}/media/')}"
    return "; ".join(
        [
            f"sandbox {SANDBOX}",
            "default-src 'none'",
            f"script-src {root} 'unsafe-hashes'{hashes}",
            f"style-src {root} 'unsafe-inline'",
            f"img-src {root} {media} data: blob:",
            f"font-src {root} data:",
            f"media-src {root}",
            f"connect-src {root} {public_api_url(owner)}/",
            "form-action 'none'",
            "base-uri 'none'",
            f"frame-ancestors {settings.ONESELF_ORIGIN}",
        ]
    )
