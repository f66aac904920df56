from django.apps import AppConfig


class ChoicesConfig(AppConfig):
    name = "contexts.kinds.choices"

    def ready(self) -> None:
        from accounts.table_rules import InVault, LeftOut, Listed, register_table
        from contexts.core.kind import register
        from contexts.kinds.choices.forms import ThresholdsForm
        from contexts.kinds.choices.kind import ChoiceKind
        from contexts.kinds.choices.models import Choice, Question, Thresholds

        register(ChoiceKind())
        register_table(Choice, export=InVault())
        register_table(
            Question, export=LeftOut("An agent's question holds nothing of the person's until it becomes a choice.")
        )
        register_table(
            Thresholds,
            export=Listed("choice_settings", ("answer_from", "related_from", "most_related")),
            settings=ThresholdsForm,
        )
