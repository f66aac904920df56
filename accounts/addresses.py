"""Absolute URLs. They come from `ONESELF_ORIGIN`, never from a request's Host header."""

from django.conf import settings


def absolute(path: str) -> str:
    return f"{settings.ONESELF_ORIGIN}{path}"
