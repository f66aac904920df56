"""An image's size, and the same image without its metadata. No Django.

It copies the parts that draw the picture and leaves out all others, known or not. Saving the image again with
Pillow would lose quality, and would mean decoding a stranger's pixels in the web process.
"""

import re
import struct
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from contexts.kinds.files import formats
from contexts.kinds.files.formats import Format

# Far more than any real file of the largest size has, and few enough to walk in a moment.
MOST_PARTS = 400_000

_ORIENTATION_TAG = 0x0112
_EXIF_HEADER = b"Exif\0\0"

_JPEG_MARKER = re.compile(rb"\xff[^\x00\xd0-\xd7\xff]")
_JPEG_END, _JPEG_SCAN, _JPEG_EXIF = 0xD9, 0xDA, 0xE1
_JPEG_FRAMES = set(range(0xC0, 0xD0)) - {0xC4, 0xC8, 0xCC}
_JPEG_DRAWING = {*range(0xC0, 0xD0), *range(0xDA, 0xE0)}
_JPEG_COLOUR = {0xE2: b"ICC_PROFILE\0", 0xEE: b"Adobe"}
_PNG_DRAWING = set(b"IHDR PLTE IDAT IEND tRNS gAMA cHRM sRGB iCCP cICP sBIT bKGD pHYs acTL fcTL fdAT".split())
_WEBP_DRAWING = {b"VP8 ", b"VP8L", b"VP8X", b"ALPH", b"ANIM", b"ANMF", b"ICCP"}
_WEBP_HAS_EXIF, _WEBP_HAS_XMP = 0x08, 0x04
_GIF_DRAWING = (b"\x21\xf9", b"\x21\xff\x0bNETSCAPE2.0", b"\x2c")


class BrokenImage(ValueError):
    pass


class Image(NamedTuple):
    pixels: int
    # With no EXIF but the orientation, and no XMP, IPTC, comments, thumbnails or appended video.
    bare: bytes


def read_image(data: bytes, format: Format) -> Image:
    reader = {formats.JPEG: _jpeg, formats.PNG: _png, formats.WEBP: _webp, formats.GIF: _gif}[format]
    try:
        image = reader(data, iter(range(MOST_PARTS)))
    except (struct.error, IndexError, StopIteration) as error:
        raise BrokenImage from error
    if not image.pixels:
        raise BrokenImage
    return image


def _jpeg(data: bytes, budget: Iterator[int]) -> Image:
    kept, pixels, at = [data[:2]], 0, 2
    while True:
        next(budget)
        start = _next_jpeg_marker(data, at)
        marker = data[start + 1]
        if marker == _JPEG_END:
            return Image(pixels, b"".join([*kept, b"\xff\xd9"]))
        at = start + 2 + struct.unpack_from(">H", data, start + 2)[0]
        body = data[start + 4 : at]
        if marker in _JPEG_FRAMES:
            height, width = struct.unpack_from(">HH", body, 1)
            pixels = max(pixels, width * height)
        if marker == _JPEG_SCAN:
            at = _next_jpeg_marker(data, at)
        if marker in _JPEG_DRAWING or body.startswith(_JPEG_COLOUR.get(marker, ())):
            kept.append(data[start:at])
        elif marker == 0xE0 and body.startswith(b"JFIF\0"):
            kept.append(_jpeg_segment(marker, body[:12] + b"\0\0"))
        elif marker == _JPEG_EXIF and (exif := _only_orientation(body)):
            kept.append(_jpeg_segment(marker, _EXIF_HEADER + exif))


def _next_jpeg_marker(data: bytes, at: int) -> int:
    if found := _JPEG_MARKER.search(data, at):
        return found.start()
    raise BrokenImage


def _jpeg_segment(marker: int, body: bytes) -> bytes:
    return struct.pack(">BBH", 0xFF, marker, len(body) + 2) + body


def _png(data: bytes, budget: Iterator[int]) -> Image:
    first, width, height = struct.unpack_from(">4sII", data, 12)
    if first != b"IHDR":
        raise BrokenImage
    kept, at, name = [data[:8]], 8, b""
    while name != b"IEND":
        next(budget)
        length, name = struct.unpack_from(">I4s", data, at)
        chunk = data[at : at + length + 12]
        at += length + 12
        if name in _PNG_DRAWING:
            kept.append(chunk)
        elif name == b"eXIf" and (exif := _only_orientation(chunk[8:-4])):
            kept.append(struct.pack(">I", len(exif)) + name + exif + struct.pack(">I", zlib.crc32(name + exif)))
    return Image(width * height, b"".join(kept))


def _webp(data: bytes, budget: Iterator[int]) -> Image:
    end = struct.unpack_from("<I", data, 4)[0] + 8
    if end > len(data):
        raise BrokenImage
    kept, pixels, at, exif = bytearray(), 0, 12, b""
    while at < end:
        next(budget)
        name, length = struct.unpack_from("<4sI", data, at)
        body = data[at + 8 : at + 8 + length]
        at += 8 + length + length % 2
        pixels = max(pixels, _webp_pixels(name, body))
        if name in _WEBP_DRAWING:
            kept += _webp_chunk(name, body)
        elif name == b"EXIF":
            exif = _only_orientation(body)
    if kept.startswith(b"VP8X"):
        kept[8] &= ~(_WEBP_HAS_EXIF | _WEBP_HAS_XMP)
        if exif:
            kept[8] |= _WEBP_HAS_EXIF
            kept += _webp_chunk(b"EXIF", exif)
    return Image(pixels, _webp_chunk(b"RIFF", b"WEBP" + kept))


def _webp_pixels(name: bytes, body: bytes) -> int:
    width = height = 0
    if name == b"VP8X":
        width, height = (int.from_bytes(side, "little") + 1 for side in struct.unpack_from("3s3s", body, 4))
    elif name == b"VP8 ":
        width, height = (side & 0x3FFF for side in struct.unpack_from("<HH", body, 6))
    elif name == b"VP8L":
        (sides,) = struct.unpack_from("<I", body, 1)
        width, height = (sides & 0x3FFF) + 1, (sides >> 14 & 0x3FFF) + 1
    return width * height


def _webp_chunk(name: bytes, body: bytes) -> bytes:
    return struct.pack("<4sI", name, len(body)) + body + b"\0" * (len(body) % 2)


def _gif(data: bytes, budget: Iterator[int]) -> Image:
    width, height, flags = struct.unpack_from("<HHB", data, 6)
    at = 13 + _gif_palette_bytes(flags)
    kept, pixels = [data[:at]], width * height
    # Some programs leave out the closing byte.
    while data[at : at + 1] not in (b"\x3b", b""):
        start = at
        if data[at] == 0x2C:
            width, height, flags = struct.unpack_from("<HHB", data, at + 5)
            pixels = max(pixels, width * height)
            at += 11 + _gif_palette_bytes(flags)
        elif data[at] == 0x21:
            at += 2
        else:
            raise BrokenImage
        length = None
        while length != 0:
            next(budget)
            length = data[at]
            at += length + 1
        if data.startswith(_GIF_DRAWING, start):
            kept.append(data[start:at])
    if len(kept) == 1:
        raise BrokenImage
    return Image(pixels, b"".join([*kept, b"\x3b"]))


def _gif_palette_bytes(flags: int) -> int:
    return 3 * (2 << (flags & 0x07)) if flags & 0x80 else 0


def _only_orientation(exif: bytes) -> bytes:
    """EXIF that says which way is up and nothing else, or none if the picture is upright as it is."""
    tiff = exif.removeprefix(_EXIF_HEADER)
    order = {b"II": "<", b"MM": ">"}.get(tiff[:2])
    if order is None:
        return b""
    try:
        (directory,) = struct.unpack_from(f"{order}I", tiff, 4)
        (count,) = struct.unpack_from(f"{order}H", tiff, directory)
        # Tags are sorted, and few come before this one.
        for number in range(min(count, 32)):
            tag, _type, _count, value = struct.unpack_from(f"{order}HHIH", tiff, directory + 2 + 12 * number)
            if tag == _ORIENTATION_TAG and 1 < value <= 8:
                return b"MM" + struct.pack(">HIHHHIHHI", 42, 8, 1, _ORIENTATION_TAG, 3, 1, value, 0, 0)
    except struct.error:
        pass
    return b""
