"""All that is true of a note."""

from typing import Annotated, Literal

from django.utils.translation import gettext_lazy
from pydantic import Field

from contexts.core.states import Moment, TierName, TypedState

ID_PREFIX = "frag"

NoteType = Literal["idea", "todo", "flag", "insight", "moment"]
Ending = Literal["dropped", "done"]
Energy = Annotated[int, Field(ge=1, le=10)]

TYPE_NAMES = {
    "idea": gettext_lazy("Idea"),
    "todo": gettext_lazy("Todo"),
    "flag": gettext_lazy("Goal"),
    "insight": gettext_lazy("Insight"),
    "moment": gettext_lazy("Moment"),
}
ENDING_NAMES = {"dropped": gettext_lazy("Dropped"), "done": gettext_lazy("Done")}


class Removal(TypedState):
    at: Moment
    outcome: Ending
    reason: str = ""


class NoteState(TypedState):
    content: str
    type: NoteType
    said_at: Moment
    tags: list[str] = []
    keywords: list[str] = []
    mood: str = ""
    energy_level: Energy | None = None
    conversation: str = ""
    tier: TierName = "private"
    # A removed note is still a note. Only undo and erase make one absent.
    removal: Removal | None = None
