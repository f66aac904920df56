from tests.agent_api.samples import SECRET, SOURCE, sample


def _note(stage):
    return stage.me.capture_fragment(content=f"Sail to {SECRET} {stage.name()}", type="flag", source=SOURCE)["id"]


@sample
def capture_fragment(stage):
    _note(stage)
    return {"content": f"Sail {stage.name()}", "type": "idea", "source": SOURCE, "tags": ["sea"], "energy_level": 7}


@sample
def remove_fragment(stage):
    return {"id": _note(stage), "reason": "too far"}


@sample
def search_notes(stage):
    _note(stage)
    return {"keyword": "sail", "type": "flag"}


def plant(me, source, tier, text):
    """Three notes: a goal, a recent one, and one that was dropped."""
    for sort in ("flag", "idea", "todo"):
        note = me.capture_fragment(content=text, type=sort, source=source, tier=tier, keywords=["habit"])
    me.remove_fragment(id=note["id"], reason=text)


def probes(source, slug, text):
    return [
        ("search_notes", {}),
        ("search_notes", {"keyword": text, "source": source, "limit": 1}),
        ("remove_fragment", {"id": "frag_0123456789"}),
        ("capture_fragment", {"content": text, "type": "idea", "source": source}),
        ("capture_fragment", {"content": text, "type": "idea", "source": "profile"}),
        ("capture_fragment", {"content": "Paint the shed", "type": "todo", "source": "profile", "keywords": ["habit"]}),
    ]
