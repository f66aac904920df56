"""Shows each signed-in person the site in their own language and time zone, and keeps their pages out of caches."""

from collections.abc import Callable

from django.conf import settings
from django.http import HttpRequest, HttpResponseBase
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers

Handler = Callable[[HttpRequest], HttpResponseBase]


def preferences_middleware(get_response: Handler) -> Handler:
    def respond(request: HttpRequest) -> HttpResponseBase:
        # Looking at the user would make every response vary by cookie, those for agents included.
        if settings.SESSION_COOKIE_NAME not in request.COOKIES or not request.user.is_authenticated:
            return get_response(request)
        if request.user.language:
            translation.activate(request.user.language)
            request.LANGUAGE_CODE = request.user.language
        with timezone.override(request.user.zone):
            response = get_response(request)
        # Our own views say this themselves, but allauth's account pages do not.
        if "Cache-Control" not in response:
            add_never_cache_headers(response)
        return response

    return respond
