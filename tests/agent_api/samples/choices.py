from accounts.tenancy import owner_scope
from contexts.core.access import Tier
from contexts.kinds.choices.services.preferences import set_rules
from tests.agent_api.samples import SECRET, SOURCE, sample

OPTIONS = [{"label": "Yes", "pros": "Quick"}, {"label": "No"}]


def _decide(me, question, source, **arguments):
    asked = me.ask_user(question=question, options=OPTIONS, in_source=source, ask_again=True, **arguments)
    return me.record_choice(id=asked["id"], choice="No")["id"]


@sample
def ask_user(stage):
    _decide(stage.me, f"Fly to {SECRET}?", SOURCE)
    return {"question": f"Fly to {stage.name()}?", "options": OPTIONS, "in_source": SOURCE}


@sample
def record_choice(stage):
    asked = stage.agent.ask_user(question=f"Fly to {SECRET} {stage.name()}?", options=OPTIONS, in_source=SOURCE)
    return {"id": asked["id"], "choice": "Yes", "note": "It is far"}


@sample
def recall_preferences(stage):
    _decide(stage.me, f"Fly to {SECRET}?", SOURCE)
    return {"query": "fly"}


def plant(me, source, tier, text):
    # The key keeps a hidden choice from replacing a visible one with the same words.
    choice = _decide(me, f"{text}?", source, key=f"{tier} {text}")
    with owner_scope(me.access.owner.pk):
        set_rules(me.access, id=choice, always_ask=False, tier=Tier.named(tier))


def probes(source, slug, text):
    asks = [{"question": f"{text}?", "options": OPTIONS, "in_source": name} for name in (source, "profile", "career")]
    return [
        ("recall_preferences", {"query": text}),
        ("recall_preferences", {"query": text, "scope": slug, "limit": 1}),
        *(("ask_user", arguments) for arguments in asks),
        ("record_choice", {"id": "choice_0123456789", "choice": "Yes"}),
    ]
