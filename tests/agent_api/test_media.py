from datetime import timedelta
from urllib.parse import urlsplit

import pytest
import time_machine
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from django.utils import timezone

from accounts.tenancy import owner_scope
from contexts.core.access import Access
from contexts.kinds.files import downloads
from grants.models import Grant, Receipt
from tests.agents import Agent, grant_key
from tests.contexts.kinds.files import samples
from tests.contexts.kinds.files.samples import PLACE, attaching, upload

PHOTO = samples.located_picture("JPEG")


@pytest.fixture
def profiles(monkeypatch):
    """The owners whom visitors may see."""
    open_to_visitors = set()
    rules = [lambda owner: Access.of_visitor(owner) if owner in open_to_visitors else None]
    monkeypatch.setattr(downloads, "_visitor_rules", rules)
    return open_to_visitors


@pytest.fixture
def photo(me):
    return upload(me, PHOTO, "me.jpg")["id"]


def get(item, key=None, **headers):
    return Client().get(f"/media/{item}", headers={**headers, **({"Authorization": f"Bearer {key}"} if key else {})})


def test_the_owner_gets_the_original_and_an_agent_gets_no_location(storage, photo, owner, signed_in):
    assert signed_in.get(f"/media/{photo}").content == PHOTO
    _grant, key = grant_key(owner, "profile:read")
    response = get(photo, key)
    assert (response.status_code, response["Content-Type"]) == (200, "image/jpeg")
    assert PLACE.encode() not in response.content
    with owner_scope(owner.pk):
        assert Receipt.objects.get().items == [photo]


def test_to_anyone_else_a_file_is_like_none(photo, owner, stranger, client, profiles):
    profiles.add(owner)
    client.force_login(stranger)
    missing = get("file_00000000000000000000").content.replace(b"file_00000000000000000000", photo.encode())
    keys = [grant_key(owner, "career:read")[1], grant_key(stranger, "*:write")[1]]
    for response in (get(photo), client.get(f"/media/{photo}"), *(get(photo, key) for key in keys)):
        assert (response.status_code, response.content) == (404, missing)
    assert get(photo, "osk_wrong").status_code == 401


def test_a_visitor_has_an_image_only_while_a_public_page_attaches_it(photo, me, owner, profiles):
    me.put_page(source="profile", slug="about", markdown=attaching(photo))
    assert get(photo).status_code == 404
    profiles.add(owner)
    shown = get(photo)
    assert (shown.status_code, shown["Cache-Control"]) == (200, "private, no-cache")
    assert PLACE.encode() not in shown.content
    assert Client().get(f"/u/{owner.handle}/media/{photo}").content == shown.content
    assert Client().get(f"/u/nobody/media/{photo}").status_code == 404
    assert get(photo, **{"If-None-Match": shown["ETag"]}).status_code == 304
    me.put_page(source="profile", slug="about", markdown=attaching(photo, tier="friend"))
    assert get(photo, **{"If-None-Match": shown["ETag"]}).status_code == 404


def test_visitors_are_limited_by_their_address(db, settings):
    settings.ONESELF_PUBLIC_CALLS_PER_MINUTE = 1
    with time_machine.travel(timezone.now(), tick=False):
        statuses = [Client(REMOTE_ADDR="192.0.2.7").get("/media/file_none").status_code for _ in range(11)]
        assert statuses == [404] * 10 + [429]
        assert Client(REMOTE_ADDR="192.0.2.8").get("/media/file_none").status_code == 404


def test_another_origin_cannot_embed_what_the_cookie_opens(photo, signed_in):
    def status(destination):
        headers = {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": destination}
        return signed_in.get(f"/media/{photo}", headers=headers).status_code

    assert (status("image"), status("document")) == (404, 200)


def test_markup_is_never_served_as_such(me, signed_in):
    item = upload(me, b"<svg onload='alert(1)'/>", '简历".svg', media_type="image/svg+xml")["id"]
    response = signed_in.get(f"/media/{item}")
    assert response["Content-Type"] == "text/plain; charset=utf-8"
    assert response["Content-Disposition"] == "attachment; filename*=utf-8''%E7%AE%80%E5%8E%86%22.svg.txt"
    assert response["Content-Security-Policy"].startswith("sandbox;")
    assert response["X-Content-Type-Options"] == "nosniff"


def test_a_broken_image_goes_only_to_its_owner(me, owner, signed_in):
    item = upload(me, PHOTO[:-100], "cut.jpg")["id"]
    assert signed_in.get(f"/media/{item}").content == PHOTO[:-100]
    assert get(item, grant_key(owner, "profile:read")[1]).status_code == 404


def test_with_storage_down_a_download_is_unavailable(photo, signed_in, storage_down):
    with storage_down():
        response = signed_in.get(f"/media/{photo}")
    assert (response.status_code, response.json()["error"]) == (503, "unavailable")


def test_rest_takes_multipart(owner, me, client):
    headers = {"X-Api-Key": grant_key(owner, "career:write")[1]}
    sent = {"file": SimpleUploadedFile("简历.pdf", samples.resume()), "source": "career"}
    item = client.post("/pcp/v1/files", sent, headers=headers).json()["id"]
    assert [(file["id"], file["filename"]) for file in me.file_list(source="career")["files"]] == [(item, "简历.pdf")]


@pytest.fixture
def link(owner):
    grant, _key = grant_key(owner, "career:write")
    return urlsplit(Agent(grant.access).file_upload(source="career", filename="cv.pdf")["upload_url"]).path


def test_an_upload_url_takes_one_file(link, me):
    curl = Client(enforce_csrf_checks=True)
    assert curl.get(link).status_code == 200
    assert curl.post(link, {"file": SimpleUploadedFile("empty.pdf", b"")}).status_code == 400
    answer = curl.put(link, samples.resume()).json()
    assert me.file_url(id=answer["id"])["filename"] == "cv.pdf"
    assert curl.put(link, b"a second file").status_code == 404


def test_an_upload_url_ends_with_its_time_and_with_its_grant(link, owner, client):
    with time_machine.travel(timezone.now() + timedelta(minutes=16)):
        assert client.put(link, b"late").status_code == 404
    Grant.objects.filter(owner=owner).update(rules={"career": {"level": "read", "tier": "private"}})
    assert client.put(link, b"no longer allowed").status_code == 403
    Grant.objects.filter(owner=owner).update(revoked_at=timezone.now())
    assert client.put(link, b"revoked").status_code == 401


def test_an_upload_without_data_says_that_the_file_is_awaited(me):
    answer = me.file_upload(filename="cv.pdf")

    assert (answer["status"], answer["approval_url"], answer["id"]) == ("pending", None, None)
    assert "upload_url" in answer["warnings"][0]
