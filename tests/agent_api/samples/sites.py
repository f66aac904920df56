from tests.agent_api.samples import SECRET, sample
from tests.publicsite.sites.builder import encoded


@sample
def put_site(stage):
    return {"archive_base64": encoded({"index.html": f"{SECRET} {stage.name()}"}), "note": "A first try"}


@sample
def list_sites(stage):
    preview_site(stage)
    return {}


@sample
def get_site(stage):
    return {}


@sample
def preview_site(stage):
    return {"id": stage.me.put_site(**put_site(stage))["id"]}


@sample
def activate_site(stage):
    return {"release_id": preview_site(stage)["id"]}
