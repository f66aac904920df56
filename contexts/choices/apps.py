from django.apps import AppConfig


class ChoicesConfig(AppConfig):
    name = "contexts.choices"

    def ready(self) -> None:
        from accounts.holdings import InVault, LeftOut, Listed, hold
        from contexts.choices.kind import ChoiceKind
        from contexts.choices.models import Choice, Question, Thresholds
        from contexts.kinds import register

        register(ChoiceKind())
        hold(Choice, export=InVault())
        hold(Question, export=LeftOut("An agent's question holds nothing of the person's until it becomes a choice."))
        hold(Thresholds, export=Listed("choice_settings", ("answer_from", "related_from", "most_related")))
