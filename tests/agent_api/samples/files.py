import base64

from tests.agent_api.samples import SECRET, SOURCE, sample

ALWAYS_PRIVATE = True


def _upload(source, text):
    return {"source": source, "filename": f"{text}.txt", "data_base64": base64.b64encode(text.encode()).decode()}


def plant(me, source, tier, text):
    assert me.file_upload(**_upload(source, text))["status"] in ("saved", "duplicate")


def probes(source, slug, text):
    return [
        ("file_list", {}),
        ("file_list", {"source": source}),
        ("file_list", {"source": source, "slug": slug}),
        ("file_url", {"id": "file_0123456789abcdef0123"}),
        ("extract_file", {"id": "file_0123456789abcdef0123"}),
        ("file_upload", _upload(source, text)),
    ]


@sample
def file_upload(stage):
    return _upload(SOURCE, f"{SECRET} {stage.name()}")


@sample
def file_list(stage):
    file_url(stage)
    return {"source": SOURCE}


@sample
def file_url(stage):
    return {"id": stage.me.file_upload(**file_upload(stage))["id"]}


@sample
def extract_file(stage):
    return file_url(stage)
