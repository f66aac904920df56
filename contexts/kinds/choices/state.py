"""All that is true of a choice."""

from typing import Annotated

from pydantic import BeforeValidator, Field

from contexts.core.arguments import Arguments
from contexts.core.states import Moment, TierName, TypedState
from contexts.kinds.choices.deduplication import same_label

ID_PREFIX = "choice"

# What stands in for an answer when the person gives none.
RETHINK = "__rethink__"
DECLINE = "__decline__"


def _as_one_text(given: object) -> object:
    is_list_of_points = isinstance(given, list) and all(isinstance(point, str) for point in given)
    return "; ".join(given) if isinstance(given, list) and is_list_of_points else given


# Agents send pros and cons as a sentence or as a list, whatever the schema says.
Points = Annotated[str, BeforeValidator(_as_one_text)]


class Option(Arguments):
    label: str = Field(description="The option in a few words.")
    pros: Points = ""
    cons: Points = ""


class Asking(TypedState):
    """A question as it was put."""

    question: str
    options: list[Option]
    context: str = ""
    scope: str = ""
    key: str = ""

    def label_for(self, words: str) -> str | None:
        """The option that these words name, if they name exactly one."""
        labels = [option.label for option in self.options]
        named = [words] if words in labels else [label for label in labels if same_label(label, words)]
        return named[0] if len(named) == 1 else None


class Answer(TypedState):
    choice: str
    own_words: bool = False
    note: str = ""
    at: Moment
    # The label of the agent that passed it on. None when the person gave it on the web.
    relayed_by: str | None


class ChoiceState(Asking):
    answer: Answer
    always_ask: bool = False
    # A learned wording names the choice whose answer the person gave again, and goes when that answer does.
    repeats: str = ""
    tier: TierName = "private"
