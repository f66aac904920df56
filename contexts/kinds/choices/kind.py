from django.db.models import Q, QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.addresses import path_to
from accounts.models import Actor
from contexts.core.access import Access, Tier
from contexts.core.briefing import Line, Request, Section, SectionOrder, off_topic
from contexts.core.kind import Edit, Kind, State
from contexts.core.results import Fetched, Seen
from contexts.core.sql_cache import compiled
from contexts.core.sql_cache.save import save
from contexts.core.states import quoted, shortened
from contexts.kinds.choices.models import Choice, Question, wording_key
from contexts.kinds.choices.results import Preference
from contexts.kinds.choices.state import ID_PREFIX, ChoiceState
from contexts.kinds.choices.visibility import get_choice, visible_choices
from contexts.search.index import Entry, drop_item, index_item


class ChoiceKind(Kind[Choice]):
    name = "choice"
    model = Choice
    label = gettext_lazy("Choice")
    plural_label = gettext_lazy("Choices")

    def recognises(self, id: str) -> bool:
        return id.startswith(f"{ID_PREFIX}_") and "/" not in id

    def state_of(self, row: Choice) -> State:
        return dict(row.stored)

    def fill(self, row: Choice, state: State, *, author: Actor | None) -> None:
        choice = ChoiceState.read(state)
        row.stored = choice.as_state()
        row.scope_key, row.question_key = wording_key(choice.scope), wording_key(choice.question)
        row.key, row.answered_at, row.repeats = choice.key, choice.answer.at, choice.repeats
        save(row)
        entries = _entries(row.public_id, choice)
        index_item(row.owner_id, row.public_id, source=row.source, tier=row.tier, entries=entries, vectors=self.vectors)

    def clear(self, row: Choice) -> None:
        drop_item(row.owner_id, row.public_id)

    def destroy(self, row: Choice) -> None:
        """A question that is open again holds the same words."""
        asked = Q(choice=row.public_id) | Q(question_key=row.question_key, source=row.source)
        Question.objects.filter(asked, owner_id=row.owner_id).delete()
        super().destroy(row)

    def describe(self, state: State) -> str:
        choice = ChoiceState.read(state)
        details = [
            (_("Answer"), choice.answer.choice),
            (_("Remark"), choice.answer.note),
            (_("Answered"), f"{timezone.localtime(choice.answer.at):%Y-%m-%d %H:%M}"),
            (_("Relayed by"), choice.answer.relayed_by),
            (_("Options"), " / ".join(option.label for option in choice.options)),
            (_("Background"), choice.context),
            (_("Scope"), choice.scope),
            (_("Always ask me"), "✓" if choice.always_ask else ""),
            (_("Who can see it"), Tier.named(choice.tier).label),
        ]
        return "\n".join([choice.question, "", *(f"{label}: {value}" for label, value in details if value)])

    def fingerprint(self, edit: Edit) -> list[str]:
        """One answer is one suggestion, whenever it is given."""
        answers = [ChoiceState.read(state).answer.choice if state else "" for state in (edit.before, edit.after)]
        return [edit.item, *answers]

    def fetch(self, access: Access, id: str) -> Fetched:
        choice = get_choice(access, id)
        shown = Preference.of(access, choice)
        metadata = {"kind": self.name, "source": choice.source, "tier": choice.state.tier}
        metadata |= shown.model_dump(mode="json", exclude={"id", "similarity"})
        lines = [shown.question, f"Answer ({shown.at:%Y-%m-%d}): {shown.choice}"]
        lines += [f"{label}: {text}" for label, text in [("Scope", shown.scope), ("Note", shown.note)] if text]
        return Fetched(
            id=id,
            title=shortened(shown.question, 120),
            text="\n".join(lines),
            url=self.url(access, id),
            metadata=metadata,
            seen=Seen(id),
        )

    def path(self, item: str) -> str:
        return path_to("choices:choice", item)

    def briefing(self, access: Access, request: Request) -> list[Section]:
        found, total = request.read(_standing, access, most=request.most_lines)
        lines = (
            Line(Seen(row.public_id), _line(access, row, most=1000), _line(access, row, most=120)) for row in found
        )
        return [Section(SectionOrder.CHOICES, "Standing choices", lines, total, share=0.15)]


@compiled
def _standing(access: Access, relevant: list[str]) -> QuerySet[Choice]:
    standing = visible_choices(access).filter(stored__always_ask=False)
    return standing.order_by(off_topic(relevant), "-answered_at", "-pk")


def _entries(id: str, choice: ChoiceState) -> list[Entry]:
    """The question stands alone, so that its vector compares with other questions. A label is only a keyword."""
    answer = choice.answer
    title = f"{shortened(choice.question, 110)} → {shortened(answer.choice, 80)}"
    heading = f"{shortened(answer.choice, 120)} {choice.scope}".strip()
    entries = [Entry(id, ChoiceKind.name, choice.question, title, heading, occurred_at=answer.at, answered=True)]
    if answer.own_words:
        entries.append(Entry(id, ChoiceKind.name, answer.choice, title, occurred_at=answer.at))
    if answer.note:
        entries.append(Entry(id, ChoiceKind.name, answer.note, title, private=True, occurred_at=answer.at))
    return entries


def _line(access: Access, row: Choice, *, most: int) -> str:
    choice = row.state
    where = f" in {quoted(choice.scope, most=most)}" if choice.scope else ""
    day = choice.answer.at.astimezone(access.owner.zone).date()
    asked, answered = quoted(choice.question, most=most), quoted(choice.answer.choice, most=most)
    return f"- {asked}{where} → {answered} ({day}, {row.public_id})"
