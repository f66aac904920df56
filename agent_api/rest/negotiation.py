from typing import Any

from rest_framework.negotiation import BaseContentNegotiation
from rest_framework.request import Request


class JSONByDefault(BaseContentNegotiation):
    """Uses the first parser and renderer, which are JSON's, rather than refuse a request over its headers."""

    def select_parser(self, request: Request, parsers: Any) -> Any:
        # `curl -d`, for one, declares a form whatever it sends.
        declared = request._request.content_type
        return next((parser for parser in parsers if parser.media_type == declared), parsers[0])

    def select_renderer(self, request: Request, renderers: Any, format_suffix: str | None = None) -> Any:
        return renderers[0], renderers[0].media_type
