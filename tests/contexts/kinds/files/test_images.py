import io
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageSequence

from contexts.kinds.files import formats
from contexts.kinds.files.images import BrokenImage, read_image
from tests.contexts.kinds.files.samples import PLACE, located_picture, picture

FORMATS = {"JPEG": formats.JPEG, "PNG": formats.PNG, "WEBP": formats.WEBP, "GIF": formats.GIF}
MOVING = {"save_all": True, "append_images": [Image.new("RGB", (40, 30), "red")], "loop": 0}


def frames(data):
    return [frame.convert("RGBA").tobytes() for frame in ImageSequence.Iterator(Image.open(io.BytesIO(data)))]


@pytest.mark.parametrize(
    ("name", "options"),
    [
        *((name, {}) for name in FORMATS),
        *((name, MOVING) for name in ("PNG", "WEBP", "GIF")),
        ("JPEG", {"progressive": True, "restart_marker_rows": 1}),
        ("WEBP", {"lossless": True}),
    ],
)
def test_the_place_goes_and_every_pixel_stays(name, options):
    original = located_picture(name, **options)
    assert original.count(PLACE.encode()) > 1
    image = read_image(original, FORMATS[name])
    assert PLACE.encode() not in image.bare
    assert (image.pixels, frames(image.bare)) == (1200, frames(original))
    opened = Image.open(io.BytesIO(image.bare))
    assert dict(opened.getexif()) == ({} if name == "GIF" else {ExifTags.Base.Orientation: 6})
    assert not {"xmp", "comment", "XML:com.adobe.xmp"} & opened.info.keys()


@pytest.mark.parametrize("name", FORMATS)
def test_an_image_without_metadata_is_untouched(name):
    assert read_image(picture(name), FORMATS[name]).bare == picture(name)


@pytest.mark.parametrize("name", FORMATS)
def test_an_image_cut_short_is_broken(name):
    with pytest.raises(BrokenImage):
        read_image(picture(name)[:-20], FORMATS[name])


@pytest.mark.parametrize("name", FORMATS)
@given(damage=st.lists(st.tuples(st.integers(0, 1200), st.binary(max_size=3)), max_size=4))
def test_damage_raises_nothing_else(name, damage):
    data = bytearray(located_picture(name))
    for at, replacement in damage:
        data[at % len(data) : at % len(data) + 2] = replacement
    with suppress(BrokenImage):
        assert read_image(bytes(data), FORMATS[name]).pixels > 0
