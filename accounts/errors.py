"""The refusals of the outside contract. A message names the cause and the next step."""

from typing import ClassVar


class Refusal(Exception):
    code: ClassVar[str]
    status: ClassVar[int]

    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message

    def as_json(self) -> dict[str, str]:
        return {"error": self.code, "message": self.message}

    @property
    def headers(self) -> dict[str, str]:
        return {}


class Invalid(Refusal):
    code, status = "invalid", 400


class Unauthorized(Refusal):
    code, status = "unauthorized", 401


class Forbidden(Refusal):
    code, status = "forbidden", 403


class NotFound(Refusal):
    code, status = "not_found", 404


class Conflict(Refusal):
    code, status = "conflict", 409


class PayloadTooLarge(Refusal):
    code, status = "payload_too_large", 413


class RateLimited(Refusal):
    code, status = "rate_limited", 429

    def __init__(self, message: str, *, retry_after: int) -> None:
        super().__init__(message)
        self.retry_after = retry_after

    @property
    def headers(self) -> dict[str, str]:
        return {"Retry-After": str(self.retry_after)}


class Unavailable(Refusal):
    code, status = "unavailable", 503
