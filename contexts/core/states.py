"""A pydantic base for an item's state, and helpers that shorten and quote its text."""

from datetime import UTC, datetime
from json.encoder import encode_basestring
from typing import Annotated, Literal, Self

from django.utils.translation import gettext as _
from pydantic import AfterValidator, AwareDatetime, BaseModel, ConfigDict, ValidationError

from accounts.errors import Invalid
from contexts.core.kind import State

TierName = Literal["public", "recruiter", "friend", "private"]

# Wide enough for any life, and far enough from the ends of the calendar that every time zone can show it.
YEARS = range(1900, 2200)


def _in_utc(moment: datetime) -> datetime:
    # A year to spare, because the same moment can fall in another year in UTC.
    if not YEARS.start - 1 <= moment.year <= YEARS.stop:
        raise ValueError(f"the year must be from {YEARS[0]} to {YEARS[-1]}")
    return moment.astimezone(UTC)


# Always in UTC, so that equal states have equal JSON.
Moment = Annotated[AwareDatetime, AfterValidator(_in_utc)]


class TypedState(BaseModel):
    model_config = ConfigDict(frozen=True, from_attributes=True, defer_build=True)

    @classmethod
    def read(cls, state: State) -> Self:
        """Validates the state, since it may come from an export that somebody has edited."""
        try:
            return cls.model_validate(state)
        except ValidationError as error:
            field = ".".join(map(str, error.errors()[0]["loc"]))
            raise Invalid(_("“%(field)s” is missing or not valid in this item.") % {"field": field}) from None

    def as_state(self) -> State:
        return self.model_dump(mode="json")

    def but(self, **changes: object) -> Self:
        return self.model_validate({**dict(self), **changes})


def shortened(text: str, most: int) -> str:
    """The start of the text, on one line."""
    line = " ".join(text.split())
    return line if len(line) <= most else f"{line[: most - 1]}…"


def quoted(text: str, *, most: int) -> str:
    """For a line of Markdown that an agent reads. Escaped, so that the words cannot pose as another line."""
    shown = encode_basestring(text[:most])
    shown = shown.replace("\x85", "\\u0085").replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")
    return shown if len(text) <= most else f"{shown}… (fetch it for the rest)"
