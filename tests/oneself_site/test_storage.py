import io

from botocore.awsrequest import AWSResponse
from django.core.files.storage import storages
from urllib3 import HTTPResponse

from tests.support.s3 import storage_at


def test_an_upload_over_https_is_plain_enough_for_any_s3_store():
    sent = []

    def answer_without_sending(request, **_):
        sent.append({name.lower(): str(value) for name, value in request.headers.items()})
        return AWSResponse(request.url, 200, {}, HTTPResponse(io.BytesIO(), preload_content=False))

    with storage_at("s3://key:secret@bucket?endpoint_url=https://store.invalid&region_name=us-east-1"):
        storage = storages["default"]
        storage.connection.meta.client.meta.events.register("before-send.s3", answer_without_sending)
        storage.save("note.txt", io.BytesIO(b"words"))

    (headers,) = sent
    assert "STREAMING" not in headers["x-amz-content-sha256"]
    assert not [name for name in headers if "checksum" in name or "trailer" in name]
