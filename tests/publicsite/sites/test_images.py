import pytest

from publicsite.sites.origin import root_url
from tests.contexts.kinds.files.samples import PLACE, located_picture
from tests.publicsite.people import publish
from tests.publicsite.sites.builder import HOME, go_live, path_of, put


@pytest.mark.parametrize(("name", "format"), [("me.JPG", "JPEG"), ("me.png", "PNG"), ("misnamed.jpg", "WEBP")])
def test_a_visitor_gets_an_image_without_its_location(client, owner, name, format):
    publish(owner)
    id = go_live(owner, {"index.html": HOME, name: located_picture(format)})
    response = client.get(path_of(root_url(owner, id)) + name)
    assert (response.status_code, PLACE.encode() in response.content) == (200, False)


def test_the_upload_warns_of_an_image_that_cannot_be_stripped(me):
    files = {"index.html": HOME, "ok.jpg": located_picture("JPEG"), "raw.heic": b"\0\0\0\x18ftypheic"}
    (warning,) = put(me, files)["warnings"]
    assert warning.endswith(": raw.heic.")


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_damaged_image_is_warned_of_and_served_as_it_is(client, me, owner, format):
    publish(owner)
    files = {"index.html": HOME, "cut.jpg": located_picture(format)[:40]}
    (warning,) = put(me, files)["warnings"]
    assert warning.endswith(": cut.jpg.")
    assert client.get(path_of(root_url(owner, go_live(owner, files))) + "cut.jpg").content == files["cut.jpg"]
