from tests.agent_api.samples import sample


@sample
def list_skills(stage):
    return {}


@sample
def get_skill(stage):
    return {"name": "oneself"}
